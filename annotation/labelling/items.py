"""Which items exist, and which of them a job covers."""

from django.db.models import F, QuerySet

from annotation.labelling import tallies
from annotation.labelling.defaults import LOUDNESS
from annotation.labelling.models import Attribute, Item, LabellingJob
from annotation.models import Instance, Study


def attributes_of(study: Study) -> QuerySet[Attribute]:
    """In order. Where voices are levelled, there is no loudness to ask about."""
    attributes = Attribute.objects.filter(study=study)
    return attributes.exclude(name=LOUDNESS, modality="voice") if study.level_loudness else attributes


def attributes_in(job: LabellingJob) -> QuerySet[Attribute]:
    return attributes_of(job.study).filter(jobs=job)


def covered_by(job: LabellingJob, items: QuerySet[Item]) -> QuerySet[Item]:
    """Those of the items whose instance is in the job."""
    chosen = LabellingJob.instances.through.objects.filter(labellingjob=job).values("instance")
    return items if job.all_instances else items.filter(instance__in=chosen)


def items_in(job: LabellingJob) -> QuerySet[Item]:
    return covered_by(job, Item.objects.filter(attribute__in=attributes_in(job)))


def sync_items(study: Study) -> None:
    """Give each attribute an item for every instance that has its modality. Call inside `locked`."""
    for attribute in study.attributes.all():
        lacking = Instance.objects.filter(study=study, stimuli__modality=attribute.modality)
        # Items are handed out in this order. Keys are random, so it shows nothing of the manifest's, and
        # it is the same for all attributes, so a job that stops early has labelled some instances fully.
        ids = lacking.exclude(items__attribute=attribute).order_by("key").values_list("pk", flat=True)
        wanted = tallies.first_need(attribute)
        new = [Item(attribute_id=attribute.pk, instance_id=pk, wanted=wanted) for pk in ids]
        if Item.objects.bulk_create(new, batch_size=tallies.LOT):
            Attribute.objects.filter(pk=attribute.pk).update(revision=F("revision") + 1)
    resize_jobs(study)


def resize_jobs(study: Study) -> None:
    for job in study.labelling_jobs.all():
        job.size = items_in(job).count()
        job.save(update_fields=["size"])
