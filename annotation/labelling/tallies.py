"""Keeping each item's consensus, and the answers that it still needs, in step. Call inside `locked`."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from django.db.models import F

from annotation import rows
from annotation.labelling.estimators.majority import Decision, decide
from annotation.labelling.models import Attribute, ConsensusRevision, Item, Label
from annotation.leases import Leases
from annotation.models import Study

Entry = TypeVar("Entry")

LOT = 900
_BY_STAFF = (Item.State.SETTLED, Item.State.GOLD)
_ITEMS = """
    SELECT i.id, i.state, i.value_id, i.answers, i.wanted, a.id, a.annotators, a.extra_annotators
    FROM labelling_item i JOIN labelling_attribute a ON a.id = i.attribute_id WHERE i.id IN ({})
"""
_LABELS = """
    SELECT l.id, l.item_id, l.state, l.value_id
    FROM labelling_label l JOIN annotation_rater r ON r.id = l.rater_id
    WHERE l.item_id IN ({}) AND l.state <> 'released' AND NOT r.excluded ORDER BY l.issued_at, l.id
"""
_SAVE = "UPDATE labelling_item SET state = %s, value_id = %s, answers = %s, wanted = %s WHERE id IN ({})"
_REVISE = "UPDATE labelling_attribute SET revision = revision + 1 WHERE id IN ({})"


def count_lease(label: Label, change: int) -> None:
    rows.run(
        "UPDATE labelling_item SET wanted = wanted - %s WHERE id = %s AND state = 'open'",
        [change, label.item_id],
    )


leases = Leases(count_lease)


def lots(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    remaining = iter(entries)
    while lot := list(itertools.islice(remaining, LOT)):
        yield lot


def first_need(attribute: Attribute) -> int:
    return _decide(Counter(), attribute.annotators, attribute.extra_annotators)[1].needed


def recount(study: Study, item_ids: Iterable[int]) -> None:
    """Work these items out again from their labels, and take back what is held but no longer needed."""
    for lot in lots(list(item_ids)):
        _recount(study, lot)


def _recount(study: Study, ids: Sequence[int]) -> None:
    votes: dict[int, Counter[int | None]] = defaultdict(Counter)
    held: dict[int, list[int]] = defaultdict(list)
    for label_id, item_id, state, value_id in rows.run(_LABELS.format(rows.slots(ids)), ids):
        if state == Label.State.ANSWERED:
            votes[item_id][value_id] += 1
        else:
            held[item_id].append(label_id)

    changes: dict[tuple[str, int | None, int, int], list[int]] = defaultdict(list)
    surplus, attribute_ids, revalued = [], set(), False
    for item_id, *stored, attribute_id, planned, extra in rows.run(_ITEMS.format(rows.slots(ids)), ids):
        state, value_id, needed = stored[0], stored[1], 0
        if state not in _BY_STAFF:
            value_id, decision = _decide(votes[item_id], planned, extra)
            needed = decision.needed
            state = Item.State.AGREED if value_id else Item.State.OPEN if needed else Item.State.UNRESOLVED
        if state != Item.State.GOLD:
            surplus += held[item_id][needed:]
        current = (state, value_id, votes[item_id].total(), max(needed - len(held[item_id]), 0))
        if current != tuple(stored):
            changes[current].append(item_id)
        revalued |= value_id != stored[1]
        attribute_ids.add(attribute_id)

    for current, changed in changes.items():
        rows.run(_SAVE.format(rows.slots(changed)), [*current, *changed])
    for lot in lots(surplus):
        Label.objects.filter(pk__in=lot).update(state=Label.State.RELEASED)
    if touched := list(attribute_ids):
        rows.run(_REVISE.format(rows.slots(touched)), touched)
    if revalued:
        revise_consensus(study)


def _decide(votes: Counter[int | None], planned: int, extra: int) -> tuple[int | None, Decision]:
    """The winning value's id. Only the counts matter to the rule, so they go in sorted and are cached."""
    ranked = [(value_id, count) for value_id, count in votes.most_common() if value_id is not None]
    decision = decide(tuple(count for _, count in ranked) or (0,), votes[None], planned, extra)
    return (None if decision.winner is None else ranked[decision.winner][0]), decision


def revise_consensus(study: Study) -> None:
    if not ConsensusRevision.objects.filter(study=study).update(number=F("number") + 1):
        ConsensusRevision.objects.create(study=study, number=1)
