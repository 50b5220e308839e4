"""A study's attributes: adding, changing and removing them."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotation.errors import Conflict, Missing, Refusal
from annotation.labelling import examples, items, tallies
from annotation.labelling.defaults import DEFAULTS, DRAWINGS, LOUDNESS
from annotation.labelling.estimators.majority import CANT_TELL
from annotation.labelling.models import Attribute, Item, Label, Value
from annotation.locking import locked
from annotation.models import Stimulus, Study
from annotation.readers.problems import suggest
from annotation.validation import check_fields

FIELDS = ("name", "modality", "question", "ordered", "annotators", "extra_annotators")
VALUE_FIELDS = ("name", "text", "drawing")
MAX_ATTRIBUTES = 100
# One key for each: the digits 1 to 9, then letters.
MAX_VALUES = 20


def get_attribute(study: Study, name: str) -> Attribute:
    attribute = study.attributes.filter(name=name).first()
    if attribute is None:
        known = study.attributes.values_list("name", flat=True)
        raise Missing(f"The study has no attribute “{name}”.{suggest(name, known)}")
    return attribute


def describe(attribute: Attribute) -> dict[str, Any]:
    """In the form that `save_attribute` takes."""
    values = [{name: getattr(value, name) for name in VALUE_FIELDS} for value in attribute.values.all()]
    return {name: getattr(attribute, name) for name in FIELDS} | {"values": values}


def is_locked(attribute: Attribute) -> bool:
    """Whether it has answers. Then only its examples and its numbers of annotators can change."""
    return Label.objects.filter(item__attribute=attribute, state=Label.State.ANSWERED).exists()


def add_defaults(study: Study) -> list[Attribute]:
    """Add the default attributes that the study lacks and that suit its media, or all if it has none yet."""
    with locked(study):
        present = set(
            Stimulus.objects.filter(instance__study=study).values_list("modality", flat=True).distinct()
        )
        taken = {*study.attributes.values_list("name", flat=True), LOUDNESS if study.level_loudness else ""}
        suitable = [
            fields
            for name, fields in DEFAULTS.items()
            if name not in taken and (fields["modality"] in present or not present)
        ]
        return save_attributes(study, suitable)


def save_attribute(study: Study, fields: Mapping[str, Any]) -> Attribute:
    return save_attributes(study, [fields])[0]


def save_attributes(study: Study, described: Sequence[Mapping[str, Any]]) -> list[Attribute]:
    """Add each attribute, or change the one with its name; all or none.

    Each has some of `FIELDS`, and `values`: names, or tables with `VALUE_FIELDS` and perhaps an `example`
    (an `Example`, or None to remove one). What is left out stays as it is. A new attribute that is named
    like a default one and gives no values starts from that default.
    """
    with locked(study):
        files = examples.files_of(study)
        saved = [_save(study, fields) for fields in described]
        if study.attributes.count() > MAX_ATTRIBUTES:
            raise Refusal(f"A study can have at most {MAX_ATTRIBUTES} attributes.")
        items.sync_items(study)
        examples.delete_unused(study, files)
    return saved


def remove_attribute(attribute: Attribute) -> None:
    study = attribute.study
    with locked(study):
        if is_locked(attribute):
            raise Conflict(f"“{attribute.name}” has labels, so it stays. Take it out of its jobs instead.")
        files = examples.files_of(study)
        attribute.delete()
        items.resize_jobs(study)
        tallies.revise_consensus(study)
        examples.delete_unused(study, files)


def _save(study: Study, fields: Mapping[str, Any]) -> Attribute:
    name = fields.get("name", "")
    attribute = study.attributes.filter(name=name).first()
    before = describe(attribute) if attribute else None
    if attribute is None:
        last = study.attributes.last()
        attribute = Attribute(study=study, position=last.position + 1 if last else 0)
        if "values" not in fields and name not in DEFAULTS:
            raise Refusal(
                f"The attribute “{name}” is no default one, so it needs values.{suggest(name, DEFAULTS)}"
            )
        fields = fields if "values" in fields else {**DEFAULTS[name], **fields}
    for field in FIELDS:
        setattr(attribute, field, fields.get(field, getattr(attribute, field)))
    message = f"The attribute “{name}” is not valid."
    check_fields(attribute, message)
    if study.level_loudness and (name, attribute.modality) == (LOUDNESS, "voice"):
        raise Refusal(
            message, ["This study's voices are levelled. To ask about loudness, turn level_loudness off."]
        )
    attribute.save()
    dropped = _save_values(attribute, fields["values"], message) if "values" in fields else []

    after = describe(attribute)
    after["values"] = [value for value in after["values"] if value["name"] not in {v.name for v in dropped}]
    if before and _meaning(before) != _meaning(after):
        if is_locked(attribute):
            raise Conflict(
                f"“{name}” has labels, so its question and values stay. Add a new attribute instead."
            )
        # What was handed out asked something else, and gold may name a value that goes.
        Label.objects.filter(item__attribute=attribute).delete()
        attribute.items.filter(value__in=dropped).update(state=Item.State.OPEN, value=None)
        attribute.items.exclude(instance__stimuli__modality=attribute.modality).delete()
    for value in dropped:
        value.delete()
    if before != after:
        tallies.recount(study, attribute.items.values_list("pk", flat=True))
        tallies.revise_consensus(study)
    return attribute


def _meaning(described: Mapping[str, Any]) -> object:
    values = [(value["name"], value["text"]) for value in described["values"]]
    return described["modality"], described["question"], described["ordered"], values


def _save_values(attribute: Attribute, given: Sequence[str | Mapping[str, Any]], message: str) -> list[Value]:
    """Gives the earlier values that are no longer among them."""
    tables: list[Mapping[str, Any]] = [
        {"name": value} if isinstance(value, str) else value for value in given
    ]
    names = [table.get("name", "").strip() for table in tables]
    distinct = {name.casefold() for name in names}
    if not 2 <= len(distinct) == len(names) <= MAX_VALUES:
        raise Refusal(message, [f"values: Give 2 to {MAX_VALUES} different ones."])
    if CANT_TELL in distinct:
        raise Refusal(message, [f"values: Leave out “{CANT_TELL}”, which every attribute offers."])
    earlier = {value.name: value for value in attribute.values.all()}
    for position, (name, table) in enumerate(zip(names, tables, strict=True)):
        value = earlier.pop(name, None) or Value(attribute=attribute, name=name)
        value.position = position
        value.text, value.drawing = table.get("text", value.text), table.get("drawing", value.drawing)
        if value.drawing and value.drawing not in DRAWINGS:
            raise Refusal(
                message, [f"There is no drawing “{value.drawing}”.{suggest(value.drawing, DRAWINGS)}"]
            )
        if "example" in table:
            examples.store(attribute.study, value, table["example"])
        check_fields(value, f"The value “{name}” of the attribute “{attribute.name}” is not valid.")
        value.save()
    return list(earlier.values())
