"""Matching the names in an imported ranking to a study's group, task and instances."""

from typing import NamedTuple

from annotation.errors import Refusal
from annotation.intake.listing import LONGEST_ID, name_some
from annotation.models import Pool, Study
from annotation.readers.problems import suggest
from annotation.readers.rankings import RankedBatch
from annotation.tasks import TASKS


class Placed(NamedTuple):
    source: RankedBatch
    pool: Pool
    order: list[int]


class Placer:
    """Where the file and the caller name no group or task, only one may fit the batch."""

    def __init__(self, study: Study, group: str, task: str) -> None:
        self._group, self._task = group, task
        self._ids = dict(study.instances.values_list("name", "pk"))
        self._groups = {name.casefold(): name for name in study.groups.values_list("name", flat=True)}
        self._members = {
            pool: set(pool.coverage.values_list("instance", flat=True))
            for pool in study.pools.select_related("group")
        }
        self._candidates: dict[tuple[str, str], list[Pool]] = {}

    def place(self, batch: RankedBatch) -> Placed:
        if len(batch.rater) > LONGEST_ID:
            raise Refusal(f"the rater's name is longer than {LONGEST_ID} characters.")
        pool, order = self.locate(batch.items, batch.group, batch.task)
        if pool.scores_imported:
            raise Refusal(f"{_named(pool)} has imported scores, so it takes no rankings.")
        return Placed(batch, pool, order)

    def locate(self, items: tuple[str, ...], group: str, task: str) -> tuple[Pool, list[int]]:
        """The one pool that holds these items, and their instances' numbers."""
        try:
            order = list(map(self._ids.__getitem__, items))
        except KeyError:
            raise Refusal(self._unknown(items)) from None
        named = self._pools(group or self._group, (task or self._task).upper())
        fitting = [pool for pool in named if self._members[pool].issuperset(order)]
        if not fitting:
            pool = max(named, key=lambda pool: len(self._members[pool].intersection(order)))
            outside = name_some([f"“{item}”" for item in items if self._ids[item] not in self._members[pool]])
            raise Refusal(f"{_named(pool)} does not hold {outside}: of another group, or without its files.")
        if len(fitting) > 1:
            what = "task" if len({pool.task for pool in fitting}) > 1 else "group"
            raise Refusal(f"it fits more than one {what}. Add a “{what}” column, or name one for the file.")
        return fitting[0], order

    def _pools(self, group: str, task: str) -> list[Pool]:
        if (group, task) not in self._candidates:
            if group and group.casefold() not in self._groups:
                names = self._groups.values()
                hint = suggest(group, names) or f" Its groups are: {', '.join(names)}."
                raise Refusal(f"the study has no group “{group}”.{hint}")
            if task and task not in TASKS:
                raise Refusal(f"the task “{task}” is none of {', '.join(TASKS)}.")
            self._candidates[group, task] = [
                pool
                for pool in self._members
                if group.casefold() in ("", pool.group.name.casefold()) and task in ("", pool.task)
            ]
        if not self._candidates[group, task]:
            raise Refusal(
                f"the study has no task {task}".strip() + (f" for the group “{group}”." if group else ".")
            )
        return self._candidates[group, task]

    def _unknown(self, items: tuple[str, ...]) -> str:
        unknown = [item for item in items if item not in self._ids]
        message = f"the study has no instance {name_some([f'“{item}”' for item in unknown])}."
        padded = (unknown[0].zfill(width) for width in range(2, 10))
        if meant := next((name for name in padded if name in self._ids), None):
            return f"{message} Did a spreadsheet drop the zeros of “{meant}”?"
        return message


def _named(pool: Pool) -> str:
    return f"task {pool.task} of the group “{pool.group.name}”"
