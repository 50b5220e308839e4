"""A moment whose scores, intervals and label measures hold every answer, with or without a worker."""

from collections.abc import Iterator
from contextlib import contextmanager

from annotation.jobs.kinds import Progress
from annotation.models import Study
from exports.moment import Moment, moment_of
from scoring.resampling import current_certainty
from scoring.rescoring import current_scores
from scoring.results import PoolResult


@contextmanager
def current_moment(study: Study, progress: Progress) -> Iterator[Moment]:
    """What had to be computed is stored afterwards, since nothing can be written inside a snapshot."""
    computed: list[PoolResult] = []
    with moment_of(study) as moment:
        for done, pool in enumerate(moment.pools):
            progress(done, len(moment.pools), "Scoring and resampling")
            if _is_stale(moment.scores.get(pool.pk)):
                moment.scores[pool.pk] = current_scores(pool)
                computed.append(moment.scores[pool.pk])
            if _is_stale(moment.certainty.get(pool.pk)):
                moment.certainty[pool.pk] = current_certainty(pool)
                computed.append(moment.certainty[pool.pk])
        moment.attributes = [(found.quality.attribute, found.quality) for found in moment.label_measures]
        yield moment
    for result in computed:
        result.store()


def _is_stale(result: PoolResult | None) -> bool:
    return result is None or result.pending
