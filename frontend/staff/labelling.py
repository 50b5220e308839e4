"""Changes to attributes, labelling jobs and labels, each with its entry in the audit log."""

from collections.abc import Mapping
from dataclasses import astuple
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotation.labelling import planning, review, schema
from annotation.labelling.example_files import read_example
from annotation.labelling.examples import Example
from annotation.labelling.models import Attribute, Item, LabellingJob
from annotation.locking import locked
from annotation.models import Rater, Study
from annotation.readers import limits
from annotation.readers.archives import safe_path
from annotation.staff import audit
from annotation.uploads.receiving import Stream, save_stream

# Examples are converted while the request waits.
EXAMPLE_BYTES = 30 * limits.MB


def annotators(study: Study) -> QuerySet[Rater]:
    return study.raters.filter(activity="label").select_related("group").order_by("-id")


def jobs_with_progress(
    study: Study, by_attribute: Mapping[int, planning.JobProgress]
) -> list[tuple[LabellingJob, planning.JobProgress]]:
    """Adds up `planning.attribute_progress`, so that only a job of chosen instances is counted again."""
    jobs = []
    for job in study.labelling_jobs.prefetch_related("attributes"):
        parts = [astuple(by_attribute[each.pk]) for each in job.attributes.all() if each.pk in by_attribute]
        summed = planning.JobProgress(*map(sum, zip(*parts, strict=True)))
        jobs.append((job, summed if job.all_instances else planning.job_progress(job)))
    return jobs


def add_defaults(study: Study, by: User) -> list[Attribute]:
    with locked(study):
        if added := schema.add_defaults(study):
            audit.record(study, by, "Added default attributes", ", ".join(each.name for each in added))
    return added


def save_attribute(study: Study, by: User, fields: Mapping[str, Any]) -> Attribute:
    with audit.recording(study, by, "Saved an attribute", fields["name"]):
        return schema.save_attribute(study, fields)


def remove_attribute(attribute: Attribute, by: User) -> None:
    with audit.recording(attribute.study, by, "Removed an attribute", attribute.name):
        schema.remove_attribute(attribute)


def example_from(name: str, stream: Stream, length: int) -> Example:
    with TemporaryDirectory() as folder:
        path = Path(folder, safe_path(name).name)
        save_stream(stream, length, path, EXAMPLE_BYTES)
        return read_example(path)


def set_gold(attribute: Attribute, by: User, answers: Mapping[str, str]) -> None:
    """Replace the attribute's gold questions."""
    earlier = review.gold_of(attribute)
    if earlier != answers:
        with audit.recording(attribute.study, by, "Set gold questions", f"{attribute.name}: {len(answers)}"):
            review.set_gold(attribute, {**dict.fromkeys(earlier), **answers}, by)


def create_job(study: Study, by: User, **fields: Any) -> LabellingJob:
    with audit.recording(study, by, "Made a labelling job", fields["name"]):
        return planning.create_job(study, **fields)


def change_job(job: LabellingJob, by: User, **fields: Any) -> None:
    plain = {name: fields[name] for name in planning.FIELDS if name in fields}
    with audit.recording(
        job.study, by, "Changed a labelling job", audit.describe({"name": job.name} | plain)
    ):
        planning.update_job(job, **fields)


def remove_job(job: LabellingJob, by: User) -> None:
    with audit.recording(job.study, by, "Removed a labelling job", job.name):
        planning.remove_job(job)


def settle(item: Item, by: User, value: str | None) -> None:
    detail = f"{item.attribute.name} of {item.instance.key}"
    with audit.recording(
        item.attribute.study, by, "Settled a label" if value else "Reopened a label", detail
    ):
        review.settle(item, value, by)
