"""Results go with the instance or the rater that they were derived from; the reconciler makes new ones."""

from typing import Any

from django.dispatch import receiver

from annotation import signals
from annotation.models import Instance, Rater
from scoring.models import Result


@receiver(signals.erasing_instance)
def forget_instance(instance: Instance, **_: Any) -> None:
    Result.objects.filter(pool__in=instance.coverage.values("pool")).delete()


@receiver(signals.erasing_rater)
def forget_rater(rater: Rater, **_: Any) -> None:
    Result.objects.filter(pool__in=rater.batches.filter(ranking__isnull=False).values("pool")).delete()
