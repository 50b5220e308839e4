"""The averages to make: each group's faces and outfits, by the plainest task that shows them."""

from collections.abc import Iterator

from annotation.jobs.kinds import Stale
from annotation.tasks import TASKS
from exports.models import Averages
from scoring.models import Result

PICTURED = ("face", "dressing")


def wanted_averages(**where: object) -> dict[tuple[int, str], Stale]:
    """By pool id and modality, with the revision of the stored scores. `where` filters pools' results."""
    results = Result.objects.filter(kind=Result.Kind.SCORES, diagnostics__components__gt=0, **where)
    rows = results.values_list("pool__task", "pool__group", "pool__study", "pool", "revision")
    chosen: dict[tuple[int, str], tuple[int, int, int]] = {}
    for task, group, study, pool, revision in sorted(rows, key=lambda row: list(TASKS).index(row[0])):
        for modality in PICTURED:
            if modality in TASKS[task]:
                chosen.setdefault((group, modality), (study, pool, revision))
    return {
        (pool, modality): Stale(study, f"{pool} {modality}", revision)
        for (_, modality), (study, pool, revision) in chosen.items()
    }


def stale_averages(**where: object) -> Iterator[Stale]:
    stored = set(Averages.objects.filter(**where).values_list("pool", "modality", "revision"))
    return (stale for key, stale in wanted_averages(**where).items() if (*key, stale.revision) not in stored)
