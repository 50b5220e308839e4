"""The annotator's cycle: take a label in, and keep a few items in their hands."""

from dataclasses import dataclass
from typing import Literal

from django.utils import timezone

from annotation import rows
from annotation.errors import Conflict, Missing, Refusal
from annotation.labelling import dealing, items, planning, tallies
from annotation.labelling.models import Attribute, Label, LabellingJob
from annotation.leases import expiry
from annotation.locking import locked_rater
from annotation.models import Link, Rater
from annotation.models.studies import Status

# The page keeps three answers back for undo, shows one item, and loads the rest ahead.
IN_HAND = 8
_HELD = """
    SELECT l.id, i.attribute_id, n."key" FROM labelling_label l
    JOIN labelling_item i ON i.id = l.item_id JOIN annotation_instance n ON n.id = i.instance_id
    WHERE l.rater_id = %s AND l.state = 'held' ORDER BY l.issued_at, l.id
"""
_VALUES = "SELECT name, id FROM labelling_value WHERE attribute_id = %s ORDER BY position"
_GROUPS = "SELECT group_id FROM labelling_labellingjob_groups WHERE labellingjob_id = %s"
_DONE = "SELECT COUNT(*) FROM labelling_label WHERE rater_id = %s AND state = 'answered'"


@dataclass(frozen=True)
class Ask:
    """One item in an annotator's hands. `key` is its instance's."""

    id: int
    attribute: Attribute
    key: str


@dataclass(frozen=True)
class Turn:
    """All that the annotator holds, oldest first, or the reason why that is nothing."""

    asks: list[Ask]
    reason: Literal["done", "wait"] | None
    done: int
    total: int


def next_asks(rater: Rater) -> Turn:
    with locked_rater(rater):
        return _next_turn(rater, job_of(rater))


def submit_label(rater: Rater, ask_id: int, value: str | None, milliseconds: int | None = None) -> Turn:
    """Store the name of a value, or None for "can't tell". Sending the same answer again is harmless."""
    with locked_rater(rater):
        job = job_of(rater)
        store_label(rater, ask_id, value, milliseconds)
        return _next_turn(rater, job)


def store_label(rater: Rater, ask_id: int, value: str | None, milliseconds: int | None) -> None:
    """Call inside `locked_rater`."""
    own = "t.id = %s AND t.rater_id = %s"
    found = rows.select(Label, own, [ask_id, rater.pk], ("item",)) if ask_id < 2**63 else []
    if not found:
        raise Missing("You were asked no such question.")
    label = found[0]
    ids = dict(rows.run(_VALUES, [label.item.attribute_id]))
    if value is not None and value not in ids:
        raise Refusal(f"The value must be one of {', '.join(ids)}, or null for “can't tell”.")
    if label.state != Label.State.ANSWERED:
        label.value_id, label.milliseconds = ids.get(value), milliseconds
        label.answered_at = rater.active_at = timezone.now()
        rows.update(label, "value", "milliseconds", "answered_at")
        rows.update(rater, "active_at")
        tallies.leases.answer(label)
        tallies.recount(rater.study, [label.item_id])
    elif label.value_id != ids.get(value):
        raise Conflict("A different answer is already stored for this question.")


def job_of(rater: Rater) -> LabellingJob:
    if rater.activity != Link.Activity.LABEL:
        raise Conflict("You joined to rank, not to label.")
    return planning.job_behind(rater.study, rater.link_id)


def has_work(rater: Rater) -> bool:
    """Whether they would be given something now."""
    job = job_of(rater)
    if _room(rater, job, _done(rater)) <= 0 or not _is_running(job):
        return False
    held = rater.labels.filter(state=Label.State.HELD)
    return held.exists() or dealing.open_to(job, rater).filter(wanted__gt=0).exists()


def _done(rater: Rater) -> int:
    return int(rows.run(_DONE, [rater.pk])[0][0])


def _is_running(job: LabellingJob) -> bool:
    return job.status == Status.OPEN and job.study.hands_out_work


def _room(rater: Rater, job: LabellingJob, done: int) -> int:
    """How many items they may hold."""
    if rater.excluded or Status.CLOSED in (job.status, job.study.status):
        return 0
    admitted = [group_id for (group_id,) in rows.run(_GROUPS, [job.pk])]
    if admitted and rater.group_id not in admitted:
        return 0
    return IN_HAND if job.labels_per_annotator is None else min(IN_HAND, job.labels_per_annotator - done)


def _next_turn(rater: Rater, job: LabellingJob) -> Turn:
    done = _done(rater)
    room = _room(rater, job, done)
    if room <= 0:
        return Turn([], "done", done, done)
    asks = _fill_hands(rater, job, room) if _is_running(job) else []
    total = max(min(job.size, job.labels_per_annotator or job.size), done + len(asks))
    if asks:
        return Turn(asks, None, done, total)
    if dealing.open_to(job, rater).exists():
        return Turn([], "wait", done, total)
    return Turn([], "done", done, done)


def _fill_hands(rater: Rater, job: LabellingJob, room: int) -> list[Ask]:
    now = timezone.now()
    # They are here, so what they hold stays theirs.
    rater.labels.filter(state=Label.State.HELD).update(expires_at=expiry(rater.study, now))
    tallies.leases.release_overdue(Label.objects.filter(rater__study=rater.study_id))
    attributes = {
        attribute.pk: attribute for attribute in items.attributes_in(job).prefetch_related("values")
    }
    held = rows.run(_HELD, [rater.pk])
    if attributes and len(held) < room:
        dealing.deal(job, rater, list(attributes), room - len(held))
        held = rows.run(_HELD, [rater.pk])
    return [
        Ask(pk, attributes[attribute_id], key) for pk, attribute_id, key in held if attribute_id in attributes
    ]
