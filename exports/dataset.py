"""A study's scored dataset, as it was at one moment."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from annotation.models import Ranking, Study
from annotation.snapshot import snapshot
from exports.spreadsheet import Cell, write_csv
from scoring.rescoring import current_scores, rescore_study

Rows = Iterator[tuple[Cell, ...]]


def score_rows(study: Study) -> Rows:
    names = _instance_names(study)
    for pool in study.pools.select_related("study", "group"):
        for row in current_scores(pool).rows():
            where = (names[row.instance_id], pool.group.name, pool.task)
            yield (*where, row.component, row.score, row.raw, row.raters or None)


def ranking_rows(study: Study) -> Rows:
    names = _instance_names(study)
    rankings = Ranking.objects.filter(batch__pool__study=study).order_by("batch")
    for batch, rater, group, task, excluded, order in rankings.values_list(
        "batch",
        "batch__rater__pseudonym",
        "batch__pool__group__name",
        "batch__pool__task",
        "batch__rater__excluded",
        "order",
    ).iterator(2000):
        # Erasure can leave a single instance, which compares nothing.
        if len(order) > 1:
            for rank, instance_id in enumerate(order, start=1):
                yield batch, rater, names[instance_id], rank, group, task, int(excluded)


def instance_rows(study: Study) -> Rows:
    return study.instances.order_by("id").values_list("name", "group__name", "key").iterator(2000)


TABLES = {
    "scores.csv": (("id", "group", "task", "component", "score", "raw", "raters"), score_rows),
    "rankings.csv": (("batch", "rater", "item", "rank", "group", "task", "excluded"), ranking_rows),
    "instances.csv": (("id", "group", "key"), instance_rows),
}


def export_study(study: Study, folder: Path) -> list[Path]:
    """Write the tables into `folder`. Earlier ones are replaced only once all the new ones are whole."""
    folder.mkdir(parents=True, exist_ok=True)
    rescore_study(study)
    with TemporaryDirectory(dir=folder, prefix=".export-") as draft:
        with snapshot():
            for name, (header, rows) in TABLES.items():
                with Path(draft, name).open("w", encoding="utf-8", newline="") as stream:
                    write_csv(stream, header, rows(study))
        return [Path(draft, name).replace(folder / name) for name in TABLES]


def _instance_names(study: Study) -> dict[int, str]:
    return dict(study.instances.values_list("id", "name"))
