"""Telling people everything that is wrong with their input, at once."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from annotation.errors import Refusal

MOST_LISTED = 500


def refuse_any(problems: Sequence[str], message: str) -> None:
    """Raise one refusal that lists `problems`, if there are any."""
    if not problems:
        return
    listed = list(problems[:MOST_LISTED])
    if len(problems) > MOST_LISTED:
        listed.append(f"… and {len(problems) - MOST_LISTED:,} more.")
    raise Refusal(message, listed)


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence to append that names the closest known word, or nothing if none is close."""
    spellings = {name.casefold(): name for name in known}
    closest = get_close_matches(word.casefold(), spellings, n=1)
    return f" Did you mean “{spellings[closest[0]]}”?" if closest else ""
