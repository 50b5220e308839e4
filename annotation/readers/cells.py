"""Numbers and yes-or-no values in a table's cells. Bad cells are added to `problems`."""

import math
import re
from contextlib import suppress

from annotation.readers.tables import Table

_COULD_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_FLAGS = dict.fromkeys(("1", "1.0", "true", "yes", "y", "t"), True)
_FLAGS |= dict.fromkeys(("", "0", "0.0", "false", "no", "n", "f"), False)


def numbers(table: Table, column: str, problems: list[str]) -> list[float]:
    """A column as finite numbers, with decimal points or commas; NaN where a cell is bad."""
    distinct = set(table[column])
    decimal_comma = _has_decimal_commas(distinct, table.separator)
    values = {cell: _number(cell, decimal_comma) for cell in distinct}
    if bad := {cell for cell, value in values.items() if math.isnan(value)}:
        problems.extend(
            f"{table.where(index)}: {_why_no_number(column, cell)}"
            for index, cell in enumerate(table[column])
            if cell in bad
        )
    return list(map(values.__getitem__, table[column]))


def flags(table: Table, column: str, problems: list[str]) -> list[bool]:
    """A column of true or false, yes or no, 1 or 0; an empty cell is false."""
    values = {cell: _FLAGS.get(cell.casefold()) for cell in set(table[column])}
    if None in values.values():
        problems.extend(
            f"{table.where(index)}: “{column}” must be true or false, not “{cell}”."
            for index, cell in enumerate(table[column])
            if values[cell] is None
        )
    true = {cell for cell, value in values.items() if value}
    return list(map(true.__contains__, table[column]))


def _has_decimal_commas(cells: set[str], separator: str) -> bool:
    """Whether a column shows that its commas mark decimals, which “1,234” alone does not."""
    with_comma = [cell for cell in cells if "," in cell]
    if not with_comma or any("." in cell for cell in cells):
        return False
    return separator == ";" or not all(map(_COULD_BE_THOUSANDS.fullmatch, with_comma))


def _number(cell: str, decimal_comma: bool) -> float:
    with suppress(ValueError):
        value = float((cell.replace(",", ".") if decimal_comma else cell).replace("\u2212", "-"))
        if math.isfinite(value) and "_" not in cell:
            return value
    return math.nan


def _why_no_number(column: str, cell: str) -> str:
    if not cell:
        return f"“{column}” is empty."
    if "," in cell and re.fullmatch(r"[\d\s.,+-]+", cell):
        return (
            f"the {column} “{cell}” is ambiguous."
            " Use one decimal mark throughout, and no thousands separators."
        )
    return f"the {column} “{cell}” is not a number."
