"""Choosing the next items for an annotator. Call inside `locked`.

An item is handed out only while its answer is sure to be needed. Annotators stay with one question for a
run of items, because changing it at every key would cost them time and accuracy.
"""

import random
from collections.abc import Sequence

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation import rows
from annotation.labelling import items, tallies
from annotation.labelling.models import Item, Label, LabellingJob
from annotation.leases import expiry
from annotation.models import Rater

RUN = 20
_RECENT = """
    SELECT i.attribute_id, i.id, i.state FROM labelling_label l JOIN labelling_item i ON i.id = l.item_id
    WHERE l.rater_id = %s ORDER BY l.id DESC LIMIT %s
"""
_UNSEEN = """
    SELECT id FROM labelling_item i WHERE attribute_id = %s AND {} AND NOT EXISTS (
        SELECT 1 FROM labelling_label l WHERE l.item_id = i.id AND l.rater_id = %s AND l.state <> 'released')
"""
_IN_JOB = """ AND EXISTS (SELECT 1 FROM labelling_labellingjob_instances j
    WHERE j.labellingjob_id = %s AND j.instance_id = i.instance_id)"""


def deal(job: LabellingJob, rater: Rater, attribute_ids: Sequence[int], count: int) -> None:
    """Hand the annotator up to `count` more items of these attributes."""
    recent = rows.run(_RECENT, [rater.pk, RUN])
    current, run, after = _current_run(recent, attribute_ids)
    place, empty = attribute_ids.index(current), 0
    # One more than the attributes, so that a run that began midway also looks at the start of its own.
    while count and empty <= len(attribute_ids):
        found = _unseen(job, rater, current, f"wanted > 0 AND id > {after:d}", min(count, RUN - run))
        for item_id in found:
            gold = (
                _unseen(job, rater, current, "state = 'gold'", 1) if random.random() < job.gold_share else []
            )
            for chosen in [*gold, item_id][:count]:
                _hand(rater, chosen)
                count, run = count - 1, run + 1
            after = item_id
        empty = 0 if found else empty + 1
        if not found or run >= RUN:
            place = (place + 1) % len(attribute_ids)
            current, run, after = attribute_ids[place], 0, 0


def _current_run(
    recent: Sequence[tuple[int, int, str]], attribute_ids: Sequence[int]
) -> tuple[int, int, int]:
    """Its attribute, its length so far, and the item after which to look for more."""
    if not recent or recent[0][0] not in attribute_ids:
        return attribute_ids[0], 0, 0
    current = recent[0][0]
    length = next((place for place, row in enumerate(recent) if row[0] != current), len(recent))
    after = next((item_id for _, item_id, state in recent[:length] if state != Item.State.GOLD), 0)
    return current, length, after


def _unseen(job: LabellingJob, rater: Rater, attribute_id: int, condition: str, limit: int) -> list[int]:
    sql, params = _UNSEEN.format(condition), [attribute_id, rater.pk]
    if not job.all_instances:
        sql, params = sql + _IN_JOB, [*params, job.pk]
    return (
        [item_id for (item_id,) in rows.run(f"{sql} ORDER BY id LIMIT {limit:d}", params)]
        if limit > 0
        else []
    )


def _hand(rater: Rater, item_id: int) -> None:
    now = timezone.now()
    earlier = rows.select(Label, "t.item_id = %s AND t.rater_id = %s", [item_id, rater.pk])
    if earlier:
        earlier[0].issued_at = now
        rows.update(earlier[0], "issued_at")
        tallies.leases.renew(earlier[0], rater.study)
    else:
        label = Label(item_id=item_id, rater_id=rater.pk, issued_at=now, expires_at=expiry(rater.study, now))
        tallies.count_lease(rows.insert(label), 1)


def open_to(job: LabellingJob, rater: Rater) -> QuerySet[Item]:
    """The undecided items that this annotator has not answered, whether or not others hold them."""
    answered = Label.objects.filter(item=OuterRef("pk"), rater=rater, state=Label.State.ANSWERED)
    return items.items_in(job).filter(~Exists(answered), state=Item.State.OPEN)
