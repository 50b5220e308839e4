"""Erasing an instance or a rater retires the models that learned from them. New ones are then trained."""

from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver

from annotation import signals
from annotation.models import Group, Instance, Link, Rater, Study
from modeling.models import Evaluation, ModelArrays, ModelVersion, PredictionRequest, Training


@receiver(signals.erasing_instance)
def forget_instance(instance: Instance, **_: Any) -> None:
    groups = instance.study.groups.all()
    _retire(instance.study, groups.filter(pk=instance.group_id) if instance.group_id else groups)


@receiver(signals.erasing_rater)
def forget_rater(rater: Rater, **_: Any) -> None:
    groups = rater.study.groups.all()
    # Labels feed every group's model. Theirs may already be gone, so go by what sort of rater they are.
    if rater.source == Rater.Source.IMPORTED or (rater.activity == Link.Activity.LABEL and rater.active_at):
        _retire(rater.study, groups)
    elif rater.batches.filter(ranking__isnull=False).exists():
        _retire(rater.study, groups.filter(pk__in=rater.batches.values("pool__group")))


def _retire(study: Study, groups: QuerySet[Group]) -> None:
    ModelArrays.objects.filter(version__group__in=groups).delete()
    ModelVersion.objects.filter(group__in=groups).update(state=ModelVersion.State.RETIRED, importance=[])
    Training.objects.filter(group__in=groups).delete()
    Evaluation.objects.filter(study=study).delete()
    PredictionRequest.objects.filter(study=study, answer__isnull=False).delete()
