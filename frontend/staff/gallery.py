"""Instances with their media, in order of score."""

from dataclasses import dataclass

from annotation.api.media import media_url, shown_as
from annotation.models import Instance
from scoring.results import PoolScores


@dataclass(frozen=True)
class Scored:
    id: str
    key: str
    component: int
    rank: int
    score: float
    raw: float
    raters: int
    media: dict[str, str]


class Gallery:
    """A sequence for a paginator, which loads only the instances of the page asked for."""

    def __init__(self, scores: PoolScores | None) -> None:
        self.scores = scores

    def __len__(self) -> int:
        return len(self.scores.table) if self.scores else 0

    def __getitem__(self, page: slice) -> list[Scored]:
        if self.scores is None:
            return []
        pool, rows = self.scores.pool, self.scores.rows(page.start, page.stop)
        components = self.scores.table["component"]
        instances = Instance.objects.in_bulk([row.instance_id for row in rows])
        shown = {modality: shown_as(modality, pool.task, pool.study) for modality in pool.modalities}
        return [
            Scored(
                id=instance.name,
                key=instance.key,
                component=row.component,
                rank=place - int(components.searchsorted(row.component)) + 1,
                score=row.score,
                raw=row.raw,
                raters=row.raters,
                media={modality: media_url(instance.key, name) for modality, name in shown.items()},
            )
            for place, row in enumerate(rows, page.start)
            if (instance := instances.get(row.instance_id))
        ]
