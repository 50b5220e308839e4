"""The backup's table of contents."""

import json
from dataclasses import asdict, dataclass
from zipfile import ZipFile

from annotation.errors import Refusal

NAME = "likewise-backup.json"


@dataclass(frozen=True)
class Manifest:
    version: str
    created_at: str
    columns: dict[str, list[str]]  # of each table, in the order in which its rows hold them
    media: dict[str, str]  # each file's name in the storage, and the member that holds it

    def write(self, archive: ZipFile) -> None:
        archive.writestr(NAME, json.dumps(asdict(self), indent=1))

    @classmethod
    def read(cls, archive: ZipFile) -> "Manifest":
        try:
            return cls(**json.loads(archive.read(NAME)))
        except (KeyError, TypeError, ValueError) as error:
            raise Refusal(f"{archive.filename} is not a file that `likewise backup` wrote.") from error


def member_for(table: str) -> str:
    return f"tables/{table}.jsonl"
