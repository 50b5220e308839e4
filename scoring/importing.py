"""Taking in a dataset that is already scored. Its scores are inputs, and a second import adds nothing."""

from dataclasses import dataclass
from pathlib import Path

from django.db.models import F

from annotation.errors import Refusal
from annotation.intake.placing import Placer
from annotation.locking import locked
from annotation.models import Pool, Ranking, Study
from annotation.readers.cells import numbers
from annotation.readers.problems import refuse_any
from annotation.readers.tables import read_judgments
from scoring.models import ImportedScore
from scoring.rescoring import rescore_study
from scoring.results import study_scores

LARGEST = 1e15


@dataclass(frozen=True)
class ImportedScores:
    added: int
    known: int
    # Some lay outside 1 to 10, so their task is shown stretched to that scale.
    rescaled: bool

    def __str__(self) -> str:
        note = " Not all lie within 1 to 10, so they are rescaled; “raw” keeps them as given."
        return f"{self.added:,} scores added, {self.known:,} already there.{note if self.rescaled else ''}"


def import_scores(study: Study, path: Path, group: str = "", task: str = "") -> ImportedScores:
    """Read `id,group,task,score`. `group` and `task` stand in where the file gives none."""
    table = read_judgments(path, ("id", "score"), ("group", "task", "component"))
    problems = table.blanks("id")
    values = numbers(table, "score", problems)
    if not values:
        raise Refusal(f"{path.name} holds no scores.")
    with locked(study):
        placer = Placer(study, group, task)
        stored = ImportedScore.objects.filter(pool__study=study).values_list("pool", "instance", "value")
        known = {(pool_id, instance_id): value for pool_id, instance_id, value in stored}
        new: dict[tuple[int, int], float] = {}
        components: dict[Pool, set[str]] = {}
        for row, value in enumerate(values):
            name = table["id"][row]
            if not name:
                continue
            try:
                pool, [instance_id] = placer.locate((name,), table["group"][row], table["task"][row])
            except Refusal as refusal:
                problems.append(f"{table.where(row)}: {refusal}")
                continue
            components.setdefault(pool, set()).add(table["component"][row])
            key = (pool.pk, instance_id)
            earlier = known[key] if key in known else new.setdefault(key, value)
            if abs(earlier - value) > 0:
                problems.append(f"{table.where(row)}: “{name}” already has the score {earlier}, which stays.")
            elif abs(value) > LARGEST:
                problems.append(f"{table.where(row)}: a score must be smaller than {LARGEST:g}.")
        problems += [problem for pool, seen in components.items() if (problem := _unfit(pool, seen))]
        refuse_any(problems, "Nothing was imported. Mend these and try again:")
        _store(new)
    rescore_study(study)
    results = study_scores(study)
    rescaled = any(results[pool.pk].settings.get("rescaled") for pool in components if pool.pk in results)
    return ImportedScores(len(new), len(values) - len(new), rescaled)


def _unfit(pool: Pool, components: set[str]) -> str | None:
    where = f"Task {pool.task} of the group “{pool.group.name}”"
    if Ranking.objects.filter(batch__pool=pool).exists():
        return f"{where} has rankings, so it takes no imported scores."
    if pool.batches.exists():
        return f"{where} has been handed to raters, whose rankings may still arrive, so it takes no scores."
    if len(components - {""}) > 1:
        return f"{where} has scores from several components, which are not on one scale."
    return None


def _store(new: dict[tuple[int, int], float]) -> None:
    rows = (ImportedScore(pool_id=pool, instance_id=item, value=value) for (pool, item), value in new.items())
    ImportedScore.objects.bulk_create(rows, batch_size=5000)
    changed = Pool.objects.filter(pk__in={pool for pool, _ in new})
    changed.update(scores_imported=True, revision=F("revision") + 1)
