"""Attributes, every label, and the consensus."""

from collections.abc import Iterator

from annotation.labelling.estimators.majority import CANT_TELL
from annotation.labelling.results import labels_of
from exports.columns import EXCLUDED, INSTANCE, RATER, Column, Row, Table
from exports.moment import Moment

_ATTRIBUTE = Column("attribute", "text", "The attribute.", "attributes/attribute")


def labels(moment: Moment) -> Table:
    columns = [
        INSTANCE._replace(name="item"),
        _ATTRIBUTE,
        RATER,
        Column("label", "text", f"The value that they chose, or “{CANT_TELL}”."),
        EXCLUDED,
        Column("answer_ms", "integer", "Milliseconds from the question to the answer, if recorded."),
    ]
    stored = labels_of(moment.study).order_by("pk")
    fields = ("item__instance", "item__attribute__name", "rater__pseudonym", "value__name", "rater__excluded")
    rows = (
        (moment.names[instance], attribute, rater, value or CANT_TELL, *rest)
        for instance, attribute, rater, value, *rest in stored.values_list(*fields, "milliseconds").iterator()
    )
    meaning = "One row for each label, those of excluded annotators included."
    return Table("labels", meaning, columns, rows, stored.count())


def consensus(moment: Moment) -> Table:
    columns = [
        INSTANCE,
        _ATTRIBUTE,
        Column("consensus", "text", "The value that counts. Empty while it is open or unresolved."),
        Column("state", "text", "agreed (by strict majority), settled (by staff), gold, open or unresolved."),
        Column("answers", "integer", "Labels from included annotators."),
        Column("votes", "integer", "Those of them that equal the consensus."),
        Column("dawid_skene", "text", "The Dawid-Skene estimate, which weighs annotators by their errors."),
        Column("dawid_skene_probability", "number", "Its probability under that model."),
    ]
    size = len(moment.names) * len(moment.attributes)
    return Table(
        "consensus", "One row for each attribute of each instance.", columns, _consensus(moment), size
    )


def _consensus(moment: Moment) -> Iterator[Row]:
    for found in moment.label_measures:
        attribute = found.quality.attribute
        names = [value.name for value in found.values]
        places = {value.pk: place for place, value in enumerate(found.values)}
        items = attribute.items.order_by("pk").values_list("instance", "value", "state")
        arrays = (found.answers, found.votes, found.estimate.value, found.estimate.confidence)
        for (instance, value, state), answers, votes, likeliest, probability in zip(
            items, *(array.tolist() for array in arrays), strict=True
        ):
            name, agreeing = (None, None) if value is None else (names[places[value]], votes[places[value]])
            estimate = (names[likeliest], probability) if likeliest >= 0 else (None, None)
            yield moment.names[instance], attribute.name, name, state, answers, agreeing, *estimate


def attributes(moment: Moment) -> Table:
    columns = [
        Column("attribute", "text", "Its name."),
        Column("modality", "text", "face, dressing or voice."),
        Column("question", "text", "What annotators were asked."),
        Column("ordered", "flag", "Its values are steps on a scale."),
        Column("annotators", "integer", "Planned for each instance. More than half of them must agree."),
        Column("labels", "integer", "Labels from included annotators."),
        Column("alpha", "number", "Krippendorff's alpha; ordinal if the attribute is ordered."),
    ]
    rows = (
        (
            each.name,
            each.modality,
            each.question,
            each.ordered,
            each.annotators,
            quality.labels,
            quality.alpha,
        )
        for each, quality in moment.attributes
        if quality
    )
    return Table("attributes", "The questions put to annotators, and how well they agreed.", columns, rows)


def values(moment: Moment) -> Table:
    columns = [
        _ATTRIBUTE,
        Column("value", "text", "What labels and consensus call it."),
        Column("place", "integer", "Its place among the attribute's values, from 1."),
        Column("text", "text", "What annotators read."),
    ]
    rows = (
        (attribute.name, value.name, place, value.text or value.name)
        for attribute, _ in moment.attributes
        for place, value in enumerate(attribute.values.all(), start=1)
    )
    return Table("attribute_values", "The answers from which annotators chose.", columns, rows)
