"""Stored exports and average pictures go with the instance or the rater that they were made from."""

from typing import Any

from django.db.models import F
from django.dispatch import receiver

from annotation import signals
from annotation.models import Instance, Rater
from exports.models import Averages, Export
from exports.stored import delete_files


@receiver(signals.erasing_instance)
def forget_instance(instance: Instance, **_: Any) -> None:
    _erase_exports(instance.study_id)
    Averages.objects.filter(pool__in=instance.coverage.values("pool")).delete()


@receiver(signals.erasing_rater)
def forget_rater(rater: Rater, **_: Any) -> None:
    _erase_exports(rater.study_id)
    Averages.objects.filter(pool__in=rater.batches.filter(ranking__isnull=False).values("pool")).delete()


def _erase_exports(study_id: int) -> None:
    exports = Export.objects.filter(study=study_id).exclude(state=Export.State.ERASED)
    for export in exports:
        delete_files(export)
    exports.update(erasures=F("erasures") + 1)
    exports.filter(state=Export.State.READY).update(state=Export.State.ERASED, size=None, sha256="")
