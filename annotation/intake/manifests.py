"""Instances listed in a table: `id`, and any of `group`, `person`, `face`, `dressing` and `voice`."""

from pathlib import Path

from annotation.errors import Refusal
from annotation.intake.finding import Finder
from annotation.intake.listing import Entry, Listing, Source, name_some
from annotation.readers.problems import suggest
from annotation.readers.tables import Table, read_table
from annotation.tasks import MODALITIES

_OPTIONAL = ("group", "person", *MODALITIES)
# How R and pandas write a missing value. An id or a group may well be called that, but no file is.
_NO_FILE = frozenset({"", "na", "n/a", "nan", "none", "null", "-"})


def read_manifest(path: Path) -> Table:
    table = read_table(path, ("id",), _OPTIONAL)
    if not table.columns.keys() & MODALITIES:
        raise Refusal(f"{path.name} needs a column named face, dressing or voice, with the files' paths.")
    return table


def list_manifest(table: Table, finder: Finder) -> Listing:
    listing = Listing(problems=table.blanks("id"))
    unused = [name for name in _OPTIONAL if name not in table.columns]
    hints = {f"“{header}”": suggest(header, unused) for header in table.other_headers if header}
    listing.notes += [
        f"{table.name}: the column {header} is not used.{hint}" for header, hint in hints.items() if hint
    ]
    if (absent := [name for name in unused if name != "person"]) and (
        others := [header for header, hint in hints.items() if not hint]
    ):
        listing.notes.append(
            f"{table.name} has no column {' or '.join(absent)}. Columns not used: {name_some(others)}."
        )
    first_row: dict[str, int] = {}
    for index, (name, group, person) in enumerate(
        zip(table["id"], table["group"], table["person"], strict=True)
    ):
        where = table.where(index)
        spellings = {
            modality: spelling
            for modality in MODALITIES
            if modality in table.columns and (spelling := table[modality][index]).casefold() not in _NO_FILE
        }
        files = {}
        for modality, spelling in spellings.items():
            try:
                files[modality] = Source(finder.find(spelling, modality), spelling)
            except Refusal as refusal:
                listing.problems.append(f"{where}: {refusal}")
        if not name:
            continue
        if (first := first_row.setdefault(name, index)) != index:
            listing.problems.append(f"{where}: the id “{name}” is also in row {table.row_numbers[first]}.")
        elif not spellings:
            listing.problems.append(f"{where}: “{name}” has no face, dressing or voice file.")
        else:
            listing.entries.append(Entry(name, where, files, group, person))
    return listing
