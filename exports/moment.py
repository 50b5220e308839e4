"""A study and its results as they stand at one moment, from which exports and analyses are made."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from django.utils import timezone
from numpy.typing import NDArray

from annotation.labelling.measuring import Measures, measure
from annotation.labelling.models import Attribute, AttributeQuality
from annotation.labelling.quality import attribute_quality
from annotation.models import Pool, Study
from annotation.snapshot import snapshot
from annotation.tasks import TASKS
from modeling.results import GroupModel, StoredEvaluation, group_models, stored_evaluation
from scoring.certainty import GroupComparison, PoolCertainty, compare_groups, study_certainty
from scoring.results import PoolResult, PoolScores, study_scores


@dataclass(eq=False)
class Moment:
    """Results are read when first asked for. They are the stored ones, which may be pending."""

    study: Study
    taken_at: datetime = field(default_factory=timezone.now)

    @cached_property
    def pools(self) -> list[Pool]:
        pools = self.study.pools.select_related("group")
        return sorted(pools, key=lambda pool: (pool.group_id, list(TASKS).index(pool.task)))

    @cached_property
    def names(self) -> dict[int, str]:
        return dict(self.study.instances.values_list("id", "name"))

    @cached_property
    def scores(self) -> dict[int, PoolScores]:
        return study_scores(self.study)

    @cached_property
    def certainty(self) -> dict[int, PoolCertainty]:
        return study_certainty(self.study)

    @cached_property
    def attributes(self) -> list[tuple[Attribute, AttributeQuality | None]]:
        return attribute_quality(self.study)

    @cached_property
    def label_measures(self) -> list[Measures]:
        """Unlike the rest, computed now from the labels."""
        return [measure(attribute) for attribute, _ in self.attributes]

    @cached_property
    def models(self) -> list[GroupModel]:
        return group_models(self.study)

    @cached_property
    def evaluation(self) -> StoredEvaluation | None:
        return stored_evaluation(self.study)

    @property
    def scored(self) -> list[PoolScores]:
        """The pools that have any score, by group and task."""
        return [found for pool in self.pools if (found := self.scores.get(pool.pk)) and len(found.table)]

    @property
    def resampled(self) -> list[PoolCertainty]:
        """Likewise, those that have intervals. Imported scores have none."""
        return [found for pool in self.pools if (found := self.certainty.get(pool.pk)) and len(found.table)]

    @property
    def scores_pending(self) -> bool:
        return self._lags(self.scores)

    @property
    def certainty_pending(self) -> bool:
        return self._lags(self.certainty)

    def _lags(self, results: Mapping[int, PoolResult]) -> bool:
        return any(pool.pk not in results or results[pool.pk].pending for pool in self.pools)

    @cached_property
    def comparisons(self) -> list[GroupComparison]:
        return compare_groups(self.resampled)


def main_scale(result: PoolResult) -> NDArray[Any]:
    """The rows of the largest component, the only ones that can be compared as one set."""
    rows: NDArray[Any] = result.table[result.table["component"] == 1]
    return rows


@contextmanager
def moment_of(study: Study) -> Iterator[Moment]:
    """Whatever is read inside it belongs together, while answers go on arriving."""
    with snapshot():
        yield Moment(Study.objects.get(pk=study.pk))
