"""How labelling follows what happens to raters and instances, and joins the logic that it shares."""

from typing import Any

from django.db.models import F
from django.dispatch import receiver

from annotation import endings, joining, leases, signals
from annotation.labelling import asking, items, planning, tallies
from annotation.labelling.models import Attribute, AttributeQuality, Item, Label
from annotation.models import Instance, Link, Rater, Stimulus, Study


@receiver(signals.instances_added)
def add_items(study: Study, **_: Any) -> None:
    items.sync_items(study)


@receiver(signals.rater_finished)
def release_labels(rater: Rater, **_: Any) -> None:
    tallies.leases.release(rater.labels.all())


@receiver(signals.exclusion_changed)
def recount_labels(rater: Rater, **_: Any) -> None:
    release_labels(rater)
    tallies.recount(rater.study, rater.labels.values_list("item", flat=True))


@receiver(signals.erasing_rater)
def forget_rater(rater: Rater, **_: Any) -> None:
    item_ids = list(rater.labels.values_list("item", flat=True))
    answered = rater.labels.filter(state=Label.State.ANSWERED)
    AttributeQuality.objects.filter(attribute__in=answered.values("item__attribute")).delete()
    rater.labels.all().delete()
    tallies.recount(rater.study, item_ids)


@receiver(signals.erasing_instance)
def forget_instance(instance: Instance, **_: Any) -> None:
    attribute_ids = list(instance.items.values_list("attribute", flat=True))
    if attribute_ids:
        AttributeQuality.objects.filter(attribute__in=attribute_ids).delete()
        Attribute.objects.filter(pk__in=attribute_ids).update(revision=F("revision") + 1)
        Item.objects.filter(instance=instance).delete()
        items.resize_jobs(instance.study)
        tallies.revise_consensus(instance.study)


def was_handed(rater: Rater, stimulus: Stimulus) -> bool:
    own = Item.objects.filter(instance=stimulus.instance_id, attribute__modality=stimulus.modality)
    return Label.objects.filter(item__in=own, rater=rater).exists()


leases.handed_checks.append(was_handed)
joining.offered_groups[Link.Activity.LABEL] = planning.groups_offered
endings.work_checks[Link.Activity.LABEL] = asking.has_work
endings.cap_checks[Link.Activity.LABEL] = lambda rater: asking.job_of(rater).labels_per_annotator is not None
