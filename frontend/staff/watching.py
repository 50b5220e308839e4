"""How a study is going: its coverage, who is at work, and how long the rest will take."""

from dataclasses import dataclass
from datetime import timedelta
from math import ceil
from typing import Any

from django.db.models import Case, Count, Exists, Min, OuterRef, Q, QuerySet, When
from django.utils import timezone

from annotation.design import GroupEstimate, estimate
from annotation.jobs import presence
from annotation.jobs.models import Heartbeat, Job
from annotation.models import Ranking, Study
from annotation.progress import PoolProgress, pool_progress

ACTIVE_WITHIN = timedelta(minutes=5)
PACE_WINDOW = timedelta(hours=1)
# A pace from the first few answers, seconds apart, would be wild.
SHORTEST_WINDOW = timedelta(minutes=2)


@dataclass(frozen=True)
class Watch:
    pools: list[PoolProgress]
    instances: int
    raters: int
    active_raters: int
    batches: int
    batches_left: int
    batches_per_hour: float

    @property
    def share(self) -> float:
        wanted = sum(progress.wanted for progress in self.pools)
        done = sum(each.wanted if each.pool.scores_imported else each.done for each in self.pools)
        return done / wanted if wanted else 0.0

    @property
    def seconds_left(self) -> float | None:
        return 3600 * self.batches_left / self.batches_per_hour if self.batches_per_hour else None


def watch(study: Study) -> Watch:
    now, pools = timezone.now(), pool_progress(study)
    at_work = Q(active_at__gt=now - ACTIVE_WITHIN, finished_at=None, source="participant")
    raters = study.raters.aggregate(all=Count("id"), active=Count("id", filter=at_work))
    recent = Ranking.objects.filter(
        batch__rater__in=study.raters.filter(active_at__gt=now - PACE_WINDOW, source="participant"),
        created_at__gt=now - PACE_WINDOW,
    ).aggregate(count=Count("pk"), first=Min("created_at"))
    window = max(now - (recent["first"] or now), SHORTEST_WINDOW)
    return Watch(
        pools=pools,
        instances=study.instances.count(),
        raters=raters["all"],
        active_raters=raters["active"],
        batches=sum(progress.batches for progress in pools),
        batches_left=sum(_batches_left(needs, pools) for needs in estimate(study).groups),
        batches_per_hour=recent["count"] / (window / timedelta(hours=1)),
    )


def _batches_left(needs: GroupEstimate, pools: list[PoolProgress]) -> int:
    """The open share of what the design needs, which allows for each rater's short last batch."""
    own = [each for each in pools if each.pool.group_id == needs.group.pk]
    ranked = [each for each in own if each.pool.size > 1 and not each.pool.scores_imported]
    going = [each for each in ranked if each.pool.status != "closed"]
    if not going:
        return 0
    missing = sum(each.wanted - each.done for each in going)
    filling = ceil(needs.batches * missing / sum(each.wanted for each in ranked))
    return max(filling, sum(each.bridges_due for each in going))


def jobs_of(study: Study) -> QuerySet[Job]:
    """What needs attention first, then the most recently finished."""
    states = (Job.State.FAILED, Job.State.RUNNING, Job.State.WAITING, Job.State.DONE)
    urgency = Case(*(When(state=state, then=place) for place, state in enumerate(states)))
    return study.jobs.order_by(urgency, "-finished_at", "id")


def workers() -> QuerySet[Any]:
    """Each with whether it is `silent`: it neither said goodbye nor has been heard from of late."""
    silent = ~Exists(presence.alive().filter(pk=OuterRef("pk")))
    return Heartbeat.objects.annotate(silent=silent).order_by("role", "name")
