"""Which items exist, and which of them a job covers."""

from django.db.models import F, QuerySet

from annotation import planner, rows
from annotation.labelling import tallies
from annotation.labelling.defaults import LOUDNESS
from annotation.labelling.models import Attribute, Item, LabellingJob
from annotation.models import Study

# Items are handed out in this order. Keys are random, so it shows nothing of the manifest's, and it is the
# same for all attributes, so a job that stops early has labelled some instances fully.
_ADD_LACKING = """
    INSERT INTO labelling_item (attribute_id, instance_id, state, answers, wanted)
    SELECT %s, n.id, 'open', 0, %s
    FROM annotation_instance n JOIN annotation_stimulus s ON s.instance_id = n.id
    WHERE n.study_id = %s AND s.modality = %s AND NOT EXISTS (
        SELECT 1 FROM labelling_item i WHERE i.instance_id = n.id AND i.attribute_id = %s)
    ORDER BY n."key"
"""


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
    added = 0
    for attribute in study.attributes.all():
        before = attribute.items.count()
        wanted = tallies.first_need(attribute)
        rows.run(_ADD_LACKING, [attribute.pk, wanted, study.pk, attribute.modality, attribute.pk])
        if new := attribute.items.count() - before:
            added += new
            Attribute.objects.filter(pk=attribute.pk).update(revision=F("revision") + 1)
    planner.note_added(added, Item)
    resize_jobs(study)


def resize_jobs(study: Study) -> None:
    for job in study.labelling_jobs.all():
        job.size = items_in(job).count()
        job.save(update_fields=["size"])
