"""A pool's stored intervals, reliabilities and other estimators. Reading fits nothing."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from annotation.models import Pool, Study
from scoring.estimators.agreement import Agreement, Opinion, compare
from scoring.estimators.arrays import Floats, Ints
from scoring.estimators.scores import METHODS
from scoring.estimators.split_half import FEWEST_ITEMS, batches_to_reach
from scoring.models import Result
from scoring.results import PoolResult

MEASURES = ("score", "raw", "low", "high", "error")
CERTAINTY_COLUMNS = np.dtype(
    [("instance", "<i8"), ("component", "<i4"), ("raters", "<i4")]
    + [(method, [(measure, "<f8") for measure in MEASURES]) for method in METHODS]
)


class PoolCertainty(PoolResult):
    """Every ranked instance under all three estimators, in the order of the SVM's scores.

    `table[method]` has the columns `MEASURES`, as in `table["svm"]["low"]`. `settings[method]` and
    `diagnostics[method]` are the estimator's own; `diagnostics` also has `batches`, `raters` and `resamples`.
    The table is empty for imported scores.
    """

    KIND = Result.Kind.CERTAINTY

    def reliability(self, method: str = "svm") -> float | None:
        """Split-half, or None while there are too few raters."""
        value: float | None = self.diagnostics[method]["reliability"]
        return value

    def batches_to_reach(self, target: float, method: str = "svm") -> int | None:
        """0 if the reliability is there already; None if it is too early to say."""
        return batches_to_reach(target, self.reliability(method), self.diagnostics["batches"])


@dataclass(frozen=True, eq=False)
class GroupComparison:
    """Two groups in one task. The arrays, those of `agreement` too, have one value per shared instance."""

    first: Pool
    second: Pool
    instance_ids: Ints
    first_scores: Floats
    second_scores: Floats
    agreement: Agreement


def study_certainty(study: Study) -> dict[int, PoolCertainty]:
    """The latest results by pool id, in one query. They may be `pending`."""
    return PoolCertainty.of_study(study)


def compare_groups(results: list[PoolCertainty], method: str = "svm") -> list[GroupComparison]:
    """Every two groups that ranked the same instances in a task, on their largest components."""
    comparisons = []
    for first, second in combinations(results, 2):
        if first.pool.task != second.pool.task:
            continue
        ours, theirs = (result.table[result.table["component"] == 1] for result in (first, second))
        shared, here, there = np.intersect1d(ours["instance"], theirs["instance"], return_indices=True)
        if len(shared) >= FEWEST_ITEMS:
            one, other = (
                Opinion(rows[method]["score"], rows[method]["error"], result.reliability(method))
                for rows, result in ((ours[here], first), (theirs[there], second))
            )
            comparisons.append(
                GroupComparison(
                    first.pool, second.pool, shared, one.scores, other.scores, compare(one, other)
                )
            )
    return comparisons
