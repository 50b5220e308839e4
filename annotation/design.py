"""How many raters and hours a study's design needs."""

from dataclasses import dataclass
from math import ceil

from annotation.models import Group, Pool, Study

# An assumption for planning, not a measurement: looking at a card and liking it. Listening is added.
SECONDS_PER_CARD = 3.0


@dataclass(frozen=True)
class GroupEstimate:
    group: Group
    batches: int
    raters: int
    hours: float

    @property
    def minutes_per_rater(self) -> float:
        return 60 * self.hours / self.raters if self.raters else 0.0

    @property
    def over_cap(self) -> bool:
        """The group admits too few raters to fill its quotas."""
        return self.group.max_raters is not None and self.group.max_raters < self.raters


@dataclass(frozen=True)
class DesignEstimate:
    groups: list[GroupEstimate]

    @property
    def batches(self) -> int:
        return sum(group.batches for group in self.groups)

    @property
    def raters(self) -> int:
        return sum(group.raters for group in self.groups)

    @property
    def hours(self) -> float:
        return sum(group.hours for group in self.groups)


def estimate(study: Study) -> DesignEstimate:
    """The least that fills every quota, if each rater does all that they are offered."""
    pools = list(study.pools.filter(scores_imported=False, size__gt=1))
    return DesignEstimate(
        [
            _estimate_group(study, group, [pool for pool in pools if pool.group_id == group.pk])
            for group in study.groups.all()
        ]
    )


def _estimate_group(study: Study, group: Group, pools: list[Pool]) -> GroupEstimate:
    quota, cap = study.raters_per_instance, group.batches_per_rater or study.batches_per_rater
    batches = [_batches_needed(pool.size, quota, study.batch_size, cap) for pool in pools]
    shares = batches if study.one_task_per_rater else [sum(batches)]
    raters = sum(max(quota, ceil(share / (cap or share))) for share in shares if share)
    seconds = sum(
        quota * pool.size * (SECONDS_PER_CARD + study.voice_seconds * ("voice" in pool.modalities))
        for pool in pools
    )
    return GroupEstimate(group, sum(batches), raters, seconds / 3600)


def _batches_needed(instances: int, quota: int, batch_size: int, cap: int | None) -> int:
    """A rater who gets through a whole task ends on a short batch. Under a lower cap, all are full."""
    whole_task = ceil(instances / batch_size)
    return quota * whole_task if cap is None or cap >= whole_task else ceil(quota * instances / batch_size)
