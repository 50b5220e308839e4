"""The codebook, as a table and as the export's README, from the tables' own declarations."""

import re
from collections.abc import Iterator, Sequence

from annotation import wording
from exports.columns import Column, Table
from exports.moment import Moment

OTHER_FILES = {
    "codebook.csv": "The tables below, as a table.",
    "dataset.xlsx": "All tables and the codebook, a sheet each. Open this one in Excel.",
    "spss.sps": "SPSS syntax that opens the CSV files with their types and variable labels.",
    "parquet": "The same tables, with their types.",
    "preflib": "The included raters' rankings in PrefLib's format, a file for each group and task.",
    "media": (
        "The pictures and voices as raters got them. `masked` holds outfits as shown with the face hidden."
    ),
    "features": "A NumPy matrix for each modality. `features.csv` says which row is whose.",
    "report.html": "The analyses and a methods paragraph.",
    "figures": "The report's figures, as SVG.",
    "study.toml": "The study's design and wording.",
    "provenance.json": "Software versions, and the settings and diagnostics of every estimator.",
    "croissant.json": "Croissant 1.0 metadata.",
    "SHA256SUMS": "Checksums. Test them with `sha256sum --check SHA256SUMS`.",
}
_READING = """\
## Reading it

CSV files are UTF-8. An empty cell is a missing value, a flag is 0 or 1, and times are ISO 8601 in UTC.
Text that a spreadsheet would run as a formula, because it starts with `=`, `+`, `-` or `@`, has one `'` put
before it in the CSV files and in no other format. Read ids as text, so that `007` and `NA` stay as they are:

```python
scores = pandas.read_csv("scores.csv", dtype={"id": str, "group": str}, keep_default_na=False, na_values="")
```

```r
scores <- read.csv("scores.csv", colClasses = c(id = "character", group = "character", task = "character"),
                   na.strings = "", encoding = "UTF-8")
```
"""


def codebook(tables: Sequence[Table]) -> Table:
    columns = [
        Column("table", "text", "The table."),
        Column("column", "text", "One of its columns."),
        Column("type", "text", "text, integer, number, flag or time."),
        Column("meaning", "text", "What it holds."),
        Column("refers_to", "text", "The table and column in which its values are listed."),
    ]
    rows = (
        (table.name, column.name, column.kind, column.meaning, column.refers_to or None)
        for table in tables
        for column in table.columns
    )
    return Table("codebook", "The meaning of every column.", columns, rows)


def describe(moment: Moment) -> str:
    study = moment.study
    when = f"{moment.taken_at:%Y-%m-%d at %H:%M} UTC"
    text = f"Answers to “{wording.question(study)}”, as they stood in Likewise on {when}."
    if study.generated:
        text += " The people are drawn and their voices synthesised."
    if study.raters.filter(source="simulated").exists():
        text += " This is a trial study with simulated raters."
    return text


def readme(moment: Moment, tables: Sequence[Table], present: set[str]) -> str:
    """`present` holds the names at the top of the export."""
    return "\n".join(_readme_lines(moment, tables, present))


def _readme_lines(moment: Moment, tables: Sequence[Table], present: set[str]) -> Iterator[str]:
    yield f"# {_plain(moment.study.name)}\n\n{_plain(describe(moment))}\n"
    yield "| File | Holds |\n| --- | --- |"
    yield from (f"| `{table.name}.csv` | {table.meaning} |" for table in tables)
    yield from (f"| `{name}` | {meaning} |" for name, meaning in OTHER_FILES.items() if name in present)
    tau = f" --tau {moment.study.tau!r}" if moment.study.tau else ""
    yield f"\n{_READING}\n`likewise score rankings.csv --intervals{tau}` computes the scores again.\n"
    for table in tables:
        yield f"## {table.name}.csv\n\n| Column | Type | Meaning |\n| --- | --- | --- |"
        yield from (f"| `{each.name}` | {each.kind} | {_plain(each.meaning)} |" for each in table.columns)
        yield ""


def _plain(text: str) -> str:
    """Users' text must not turn into Markdown or HTML."""
    return re.sub(r"[\\`*\[\]<>|&#~]|\b_|_\b", r"\\\g<0>", " ".join(text.split()))
