"""The errors that are meant for people. Commands, pages and the API show their text as it is."""

from collections.abc import Iterable


class Refusal(Exception):
    """Input or a request that cannot be accepted, with one line for each thing to mend."""

    def __init__(self, message: str, problems: Iterable[str] = ()) -> None:
        self.message = message
        self.problems = tuple(problems)
        super().__init__(message, self.problems)

    def __str__(self) -> str:
        return "\n  - ".join((self.message, *self.problems))


class Conflict(Refusal):
    """A request that is well formed but at odds with what is already stored."""


class Missing(Refusal):
    """Something that does not exist, or that the asker may not know of."""
