"""Where staff give an item its value: settling what annotators could not, and gold questions."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from annotation.errors import Conflict, Missing, Refusal
from annotation.labelling import quality, tallies
from annotation.labelling.estimators.majority import CANT_TELL
from annotation.labelling.items import attributes_of
from annotation.labelling.models import Attribute, Item, Label, Value
from annotation.locking import locked
from annotation.models import Study
from annotation.readers.problems import refuse_any


@dataclass(frozen=True)
class Case:
    """An item with what speaks for each value. The estimate is Dawid-Skene's, once a worker has made it."""

    item: Item
    votes: dict[str, int]
    cant_tell: int
    estimate: Value | None
    confidence: float | None


def queue(study: Study, state: str = Item.State.UNRESOLVED) -> QuerySet[Item]:
    """The study's items in one state, for paging through."""
    found = Item.objects.filter(attribute__in=attributes_of(study), state=state)
    return found.select_related("instance", "value", "settled_by").order_by("attribute_id", "id")


def cases(page: Sequence[Item]) -> list[Case]:
    """For a page of items, in a number of queries that does not depend on its length."""
    page = list(page)
    wanted = Attribute.objects.filter(pk__in={item.attribute_id for item in page})
    attributes = {attribute.pk: attribute for attribute in wanted.prefetch_related("values")}
    counted = Label.objects.filter(item__in=page, state=Label.State.ANSWERED, rater__excluded=False)
    votes: dict[int, Counter[int | None]] = defaultdict(Counter)
    for item_id, value_id in counted.values_list("item", "value"):
        votes[item_id][value_id] += 1
    estimates = quality.stored_estimates(page)
    found = []
    for item in page:
        item.attribute = attributes[item.attribute_id]
        values = {value.pk: value for value in item.attribute.values.all()}
        value_id, confidence = estimates.get(item.pk, (0, None))
        own = {value.name: votes[item.pk][pk] for pk, value in values.items()}
        found.append(Case(item, own, votes[item.pk][None], values.get(value_id), confidence))
    return found


def get_item(study: Study, item_id: int) -> Item:
    item = (
        Item.objects.select_related("attribute", "instance")
        .filter(pk=item_id, attribute__study=study)
        .first()
    )
    if item is None:
        raise Missing("The study has no such item.")
    return item


def settle(item: Item, value: str | None, user: User | None) -> None:
    """Give an item that has no majority its value, on record. None hands it back to the annotators."""
    study = item.attribute.study
    with locked(study):
        item.refresh_from_db(fields=["state"])
        if item.state in (Item.State.AGREED, Item.State.GOLD):
            raise Conflict("This item already has its value, by a majority or as a gold question.")
        _decree(study, [(item, _value(item.attribute, value))], Item.State.SETTLED, user)
    item.refresh_from_db()


def set_gold(attribute: Attribute, answers: Mapping[str, str | None], user: User | None = None) -> None:
    """Make gold questions of these instances, named with their true values. None ends that."""
    study = attribute.study
    with locked(study):
        item_of = {item.instance.name: item for item in attribute.items.select_related("instance")}
        lacking = [
            f"There is no instance “{name}” with a {attribute.modality}." for name in answers.keys() - item_of
        ]
        refuse_any(sorted(lacking), f"The gold questions of “{attribute.name}” are not valid.")
        values = {name: _value(attribute, name) for name in set(answers.values())}
        current = gold_of(attribute)
        changes = [
            (item_of[name], values[true]) for name, true in answers.items() if current.get(name) != true
        ]
        _decree(study, changes, Item.State.GOLD, user)


def gold_of(attribute: Attribute) -> dict[str, str]:
    gold = attribute.items.filter(state=Item.State.GOLD).order_by("instance__name")
    return dict(gold.values_list("instance__name", "value__name"))


def _value(attribute: Attribute, name: str | None) -> Value | None:
    values = {value.name: value for value in attribute.values.all()}
    if name is not None and name not in values:
        hint = " An item that nobody can tell stays unresolved." if name == CANT_TELL else ""
        raise Refusal(
            f"“{name}” is not a value of “{attribute.name}”. Choose from: {', '.join(values)}.{hint}"
        )
    return None if name is None else values[name]


def _decree(
    study: Study, changes: Sequence[tuple[Item, Value | None]], state: str, user: User | None
) -> None:
    for item, value in changes:
        item.value = value
        item.state = state if value else Item.State.OPEN
        item.settled_by, item.settled_at = (user, timezone.now()) if value else (None, None)
        item.save(update_fields=["value", "state", "settled_by", "settled_at"])
    if changes:
        tallies.recount(study, [item.pk for item, _ in changes])
        tallies.revise_consensus(study)
