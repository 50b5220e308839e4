"""Reading and replacing stored results. Reading fits nothing, so pages may do it freely."""

import io
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from numpy.typing import NDArray

from annotation.locking import locked
from annotation.models import Pool, Study
from scoring.models import Result

SCORE_COLUMNS = np.dtype(
    [("instance", "<i8"), ("component", "<i4"), ("score", "<f8"), ("raw", "<f8"), ("raters", "<i4")]
)


@dataclass(frozen=True, eq=False)
class PoolResult:
    """An analysis of `pool` as it was at `revision`. `table["instance"]` holds instance ids."""

    KIND: ClassVar[Result.Kind]

    pool: Pool
    revision: int
    settings: dict[str, Any]
    diagnostics: dict[str, Any]
    table: NDArray[Any]
    computed_at: datetime = field(default_factory=timezone.now)

    @property
    def pending(self) -> bool:
        """Answers or settings have changed since."""
        return self.revision < self.pool.revision

    @classmethod
    def latest(cls, pool: Pool) -> Self | None:
        row = Result.objects.filter(pool=pool, kind=cls.KIND).first()
        return cls._load(pool, row) if row else None

    @classmethod
    def current(cls, pool: Pool) -> Self | None:
        row = Result.objects.filter(pool=pool, kind=cls.KIND, revision=pool.revision).first()
        return cls._load(pool, row) if row else None

    @classmethod
    def of_study(cls, study: Study) -> dict[int, Self]:
        rows = Result.objects.filter(pool__study=study, kind=cls.KIND).select_related("pool__group")
        return {row.pool_id: cls._load(row.pool, row) for row in rows.order_by("pool")}

    @classmethod
    def stale_pools(cls) -> QuerySet[Pool]:
        current = Result.objects.filter(
            pool=OuterRef("pk"), kind=cls.KIND, revision__gte=OuterRef("revision")
        )
        return Pool.objects.filter(~Exists(current))

    def store(self) -> None:
        """Replace the stored result, unless that is newer or an instance may have been erased meanwhile."""
        table = io.BytesIO()
        np.save(table, self.table, allow_pickle=False)
        values = {"revision": self.revision, "settings": self.settings, "diagnostics": self.diagnostics}
        with locked(self.pool.study):
            now = Pool.objects.filter(pk=self.pool.pk).values_list("revision", "study__revision").first()
            if now is None or (now[0] != self.revision and now[1] != self.pool.study.revision):
                return
            if not Result.objects.filter(
                pool=self.pool, kind=self.KIND, revision__gte=self.revision
            ).exists():
                defaults = {**values, "table": table.getvalue()}
                Result.objects.update_or_create(pool=self.pool, kind=self.KIND, defaults=defaults)

    @classmethod
    def _load(cls, pool: Pool, row: Result) -> Self:
        table = np.load(io.BytesIO(row.table), allow_pickle=False)
        return cls(pool, row.revision, row.settings, row.diagnostics, table, row.computed_at)


class ScoreRow(NamedTuple):
    instance_id: int
    component: int
    score: float
    raw: float
    raters: int


class PoolScores(PoolResult):
    """The scored instances, by component and then best first.

    `settings` has `method` ("svm" or "imported") and, for the SVM, `tau`, `default` and `tolerance`.
    `diagnostics` has `batches`, `raters` and `components` and, for the SVM, `objective`, `gap` and
    `iterations`. Imported scores have 0 `raters`.
    """

    KIND = Result.Kind.SCORES

    @property
    def imported(self) -> bool:
        return bool(self.settings["method"] == "imported")

    def rows(self, start: int = 0, stop: int | None = None) -> list[ScoreRow]:
        return [ScoreRow(*row) for row in self.table[start:stop].tolist()]

    def on_main_scale(self) -> dict[int, float]:
        """Score by instance id in the largest component, the only scores that can be compared as one set."""
        main = self.table[self.table["component"] == 1]
        return dict(zip(main["instance"].tolist(), main["score"].tolist(), strict=True))


def stored_scores(pool: Pool) -> PoolScores | None:
    """The latest scores, which may be `pending`, or None before the first are ready."""
    return PoolScores.latest(pool)


def study_scores(study: Study) -> dict[int, PoolScores]:
    """`stored_scores` by pool id, in one query."""
    return PoolScores.of_study(study)
