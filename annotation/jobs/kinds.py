"""How an app declares background work: a `JobKind` at the top level of a module named `jobs.py`.

    def stale_scores() -> Iterable[Stale]: ...

    SCORES = JobKind("scores", "Scoring", "scoring", stale_scores, "scoring.refresh.rescore")

The web server and the scheduler import every `jobs.py`, so it must import nothing heavy.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Literal, Protocol

from django.apps import apps

Queue = Literal["scoring", "slow"]
QUEUES: tuple[Queue, ...] = ("scoring", "slow")


@dataclass(frozen=True)
class Stale:
    """A result that is missing, or older than its inputs."""

    study_id: int
    subject: str = ""  # which of the study's results: a task's id, an export's id
    revision: int | str = ""  # of the inputs; work that has failed is tried again when it changes


class Progress(Protocol):
    """Tells the staff how far a job has come. It touches no database, so call it freely."""

    def __call__(self, done: int, total: int, note: str = "", /) -> None: ...


def no_progress(done: int, total: int, note: str = "", /) -> None:
    """For calling a job's function where nobody is watching."""


@dataclass(frozen=True)
class JobKind:
    """One sort of derived result.

    `work` is the dotted path of a function `(stale: Stale, progress: Progress) -> None`. It may be
    killed at any point and run again, and once it returns `stale` must no longer list that revision.
    If it raises `Refusal` the job fails at once with that text; other errors are tried again.
    """

    name: str
    title: str
    queue: Queue
    stale: Callable[[], Iterable[Stale]]  # called about twice a second: one or two cheap queries
    work: str
    min_interval: float = 1.0  # seconds of rest between two runs for one subject
    urgent: bool = False  # somebody is waiting at a page, so it goes first in its queue
    warm_up: str = ""  # dotted path of a function that a new worker calls, to compile ahead of need


@cache
def job_kinds() -> dict[str, JobKind]:
    """The kinds in each `jobs.py` of the installed apps and of the packages directly in them."""
    modules = {
        ".".join((app.name, *file.relative_to(app.path).with_suffix("").parts))
        for app in apps.get_app_configs()
        for pattern in ("jobs.py", "*/jobs.py")
        for file in Path(app.path).glob(pattern)
    }
    return {
        kind.name: kind
        for module in sorted(modules)
        for kind in vars(import_module(module)).values()
        if isinstance(kind, JobKind)
    }


def kinds_in(queue: str) -> dict[str, JobKind]:
    return {name: kind for name, kind in job_kinds().items() if kind.queue == queue}
