"""PrefLib's strict orders, complete (.soc) or incomplete (.soi); see preflib.org/format."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from annotation.errors import Refusal
from annotation.readers import limits
from annotation.readers.problems import refuse_any
from annotation.readers.text import read_text, tidy

PREFLIB_SUFFIXES = frozenset({".soi", ".soc", ".toi", ".toc"})
_NAME = re.compile(r"#\s*ALTERNATIVE\s+NAME\s+(\d{1,9})\s*:(.*)", re.IGNORECASE)
_VOTERS = re.compile(r"#\s*NUMBER\s+VOTERS\s*:\s*(\d{1,15})", re.IGNORECASE)
_ORDER = re.compile(r"(\d{1,15})\s*:\s*((?:\d{1,9}(?:\s*,\s*\d{1,9})*+)?)")


@dataclass(frozen=True)
class Order:
    """The alternatives' names, best first, and how many voters gave this order."""

    items: tuple[str, ...]
    voters: int
    line: int


def read_preflib(path: Path) -> list[Order]:
    lines = [line.strip() for line in read_text(path, limits.TABLE_BYTES).split("\n")]
    comments = [line for line in lines if line.startswith("#")]
    names = {int(match[1]): tidy(match[2]) for match in map(_NAME.fullmatch, comments) if match}
    names = {number: name or str(number) for number, name in names.items()}
    problems = [
        f"{path.name}: {count} alternatives are named “{name}”."
        for name, count in Counter(names.values()).items()
        if count > 1
    ]
    orders, ranked = [], 0
    for number, line in enumerate(lines, start=1):
        if not line or line.startswith("#"):
            continue
        try:
            order = _order(line, number, names)
        except Refusal as refusal:
            problems.append(f"{path.name}, line {number}: {refusal}")
            continue
        orders.append(order)
        ranked += order.voters * max(len(order.items), 1)
        if ranked > limits.TABLE_ROWS:
            raise Refusal(f"{path.name} is past the limit of {limits.TABLE_ROWS:,} ranked items.")
    voters = sum(order.voters for order in orders)
    stated = next((int(match[1]) for match in map(_VOTERS.fullmatch, comments) if match), voters)
    if stated != voters and not problems:
        problems.append(f"{path.name} states {stated} voters but holds {voters}. Is it cut short?")
    refuse_any(problems, f"{path.name} cannot be read as PrefLib orders.")
    return orders


def _order(line: str, number: int, names: dict[int, str]) -> Order:
    if "{" in line:
        raise Refusal("the order has a tie, in braces. Rankings must be strict.")
    match = _ORDER.fullmatch(line)
    if not match:
        raise Refusal(f"expected a count and an order, such as “3: 2,1,4”, not “{line[:40]}”.")
    alternatives = [int(part) for part in match[2].split(",") if part]
    if len(set(alternatives)) < len(alternatives):
        raise Refusal(f"alternative {Counter(alternatives).most_common(1)[0][0]} comes twice.")
    try:
        items = tuple(map(names.__getitem__ if names else str, alternatives))
    except KeyError as error:
        raise Refusal(f"alternative {error} has no “# ALTERNATIVE NAME” line.") from error
    return Order(items, int(match[1]), number)
