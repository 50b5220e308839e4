"""One answer typed in several ways, which would split its votes: “Yes” and “yes.”, or “1” and “1.0”."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable


def respellings(cells: Iterable[str]) -> dict[str, str]:
    """From each rarer spelling to the most common one."""
    counts = Counter(cells)
    usual: dict[str, str] = {}
    for cell in sorted(counts, key=lambda cell: (-counts[cell], len(cell), cell)):
        usual.setdefault(_essence(cell), cell)
    return {cell: usual[_essence(cell)] for cell in counts if cell != usual[_essence(cell)]}


def _essence(cell: str) -> str:
    plain = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    return re.sub(r"(?<=\d)\.0+$|(?<=\w)[.。]$", "", plain)
