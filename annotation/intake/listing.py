"""What a manifest or a folder proposes, before any media file is opened."""

from dataclasses import dataclass, field
from pathlib import Path

LONGEST_ID = 200


@dataclass(frozen=True)
class Source:
    """A researcher's file. `label` is what they call it; `details` are recorded with it."""

    path: Path
    label: str
    details: dict[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Entry:
    """One proposed instance. `where` begins each message about it."""

    name: str
    where: str
    files: dict[str, Source]
    group: str = ""
    person: str = ""


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)
    # What cannot be taken in, and what can but is worth knowing.
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def name_some(names: list[str], most: int = 8) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
