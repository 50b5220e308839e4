"""The folder that holds the database, the media and the secret key."""

import os
import secrets
from functools import cache
from pathlib import Path

from filelock import FileLock


def location() -> Path:
    return Path(os.environ.get("LIKEWISE_DATA") or "likewise-data").expanduser().resolve()


def make(folder: Path) -> None:
    # Private to its owner: it holds faces, voices and answers.
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


@cache
def secret_key(folder: Path) -> str:
    """The installation's key, generated when it is first needed."""
    make(folder)
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(48))
        return path.read_text().strip()
