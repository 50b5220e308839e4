"""Labelling jobs: what they cover, who may join, and how far they have come."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, QuerySet

from annotation import links
from annotation.errors import Conflict, Missing, Refusal
from annotation.labelling import items, schema, tallies
from annotation.labelling.models import Item, Label, LabellingJob
from annotation.locking import locked
from annotation.models import Group, Link, Rater, Study
from annotation.models.studies import Status
from annotation.readers.problems import refuse_any, suggest
from annotation.validation import check_fields

FIELDS = ("name", "status", "labels_per_annotator", "gold_share")
LISTS = ("attributes", "instances", "groups")
USUAL_NAME = "Attributes"


@dataclass(frozen=True)
class JobProgress:
    """How many of the job's items are in each state."""

    open: int = 0
    agreed: int = 0
    unresolved: int = 0
    settled: int = 0
    gold: int = 0

    @property
    def total(self) -> int:
        return self.open + self.agreed + self.unresolved + self.settled + self.gold

    @property
    def share(self) -> float:
        """Of the items, those on which nobody more will be asked."""
        return 1 - self.open / self.total if self.total else 0.0


def create_job(study: Study, name: str = USUAL_NAME, **fields: Any) -> LabellingJob:
    """An open job with one link. Takes `FIELDS`, and `LISTS` as lists of names.

    Left out or empty, these mean all attributes, all instances, and anyone with the link. A study that
    has no attributes gets the default ones.
    """
    with locked(study):
        if not study.attributes.exists():
            for attribute in fields.get("attributes") or ():
                schema.save_attribute(study, {"name": attribute})
        if not study.attributes.exists():
            schema.add_defaults(study)
        job = _save(LabellingJob(study=study), {"name": name, "attributes": [], **fields})
        add_link(job)
    return job


def update_job(job: LabellingJob, **fields: Any) -> LabellingJob:
    with locked(job.study):
        job.refresh_from_db()
        return _save(job, fields)


def describe_job(job: LabellingJob) -> dict[str, Any]:
    """In the form that `create_job` and `update_job` take."""
    lists = {name: [row.name for row in getattr(job, name).all()] for name in LISTS}
    return {name: getattr(job, name) for name in FIELDS} | lists


def remove_job(job: LabellingJob) -> None:
    with locked(job.study):
        if annotators_of(job).exists():
            raise Conflict(f"People have joined “{job.name}”, so it stays. Close it instead.")
        Link.objects.filter(labelling_jobs=job).delete()
        job.delete()


def add_link(job: LabellingJob, **fields: Any) -> Link:
    """Another way in, such as Prolific. Takes what `links.create_link` does."""
    with locked(job.study):
        link = links.create_link(job.study, **{"name": job.name, **fields, "activity": Link.Activity.LABEL})
        job.links.add(link)
    return link


def add_invitations(job: LabellingJob, count: int, **fields: Any) -> list[Link]:
    with locked(job.study):
        made = links.create_invitations(job.study, count, **{**fields, "activity": Link.Activity.LABEL})
        job.links.add(*made)
    return made


def job_link(job: LabellingJob) -> Link:
    """Its general link; a new one if the last was revoked."""
    return job.links.filter(kind=Link.Kind.OPEN, group=None, revoked=False).first() or add_link(job)


def job_behind(study: Study, link_id: int | None) -> LabellingJob:
    job = study.labelling_jobs.filter(links=link_id or 0).first()
    if job is None:
        raise Missing("This link leads to no labelling job.")
    return job


def groups_offered(link: Link) -> list[Group]:
    """The groups that may join by a labelling link; none if anyone may."""
    return list(job_behind(link.study, link.pk).groups.all())


def annotators_of(job: LabellingJob) -> QuerySet[Rater]:
    return Rater.objects.filter(link__labelling_jobs=job)


def job_progress(job: LabellingJob) -> JobProgress:
    counts = items.items_in(job).values_list("attribute", "state").annotate(Count("pk"))
    states: Counter[str] = Counter()
    for _, state, count in counts:
        states[state] += count
    return JobProgress(**states)


def attribute_progress(study: Study) -> dict[int, JobProgress]:
    """The same counts for each attribute's id, whatever the job, in one query."""
    states: dict[int, dict[str, int]] = {}
    counts = Item.objects.filter(attribute__in=items.attributes_of(study)).values_list("attribute", "state")
    for attribute_id, state, count in counts.annotate(Count("pk")):
        states.setdefault(attribute_id, {})[state] = count
    return {attribute_id: JobProgress(**counted) for attribute_id, counted in states.items()}


def _save(job: LabellingJob, fields: Mapping[str, Any]) -> LabellingJob:
    study = job.study
    if unknown := set(fields) - {*FIELDS, *LISTS}:
        raise Refusal(f"Not a setting of a labelling job: {', '.join(sorted(unknown))}.")
    for name in FIELDS:
        setattr(job, name, fields.get(name, getattr(job, name)))
    job.all_instances = not fields["instances"] if "instances" in fields else job.all_instances
    message = f"The labelling job “{job.name}” is not valid."
    check_fields(job, message)
    job.save()
    problems: list[str] = []
    choices = {"attributes": items.attributes_of(study), "instances": study.instances, "groups": study.groups}
    for name in LISTS:
        if name in fields:
            ids = dict(choices[name].values_list("name", "pk"))  # type: ignore[attr-defined]
            chosen = fields[name] or (list(ids) if name == "attributes" else [])
            getattr(job, name).set(_look_up(name, chosen, ids, problems))
    refuse_any(problems, message)
    items.resize_jobs(study)
    job.refresh_from_db(fields=["size"])
    held = Label.objects.filter(rater__in=annotators_of(job), state=Label.State.HELD)
    tallies.leases.release(held.exclude(item__in=items.items_in(job)) if job.status == Status.OPEN else held)
    return job


def _look_up(kind: str, names: Sequence[str], ids: Mapping[str, int], problems: list[str]) -> list[int]:
    unknown = [name for name in names if name not in ids]
    # Suggestions are slow, and one wrong column of thousands of names needs none.
    problems += [
        f"{kind}: there is no “{name}”.{suggest(name, ids) if len(unknown) < 9 else ''}" for name in unknown
    ]
    return [ids[name] for name in names if name in ids]
