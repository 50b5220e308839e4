"""Storing labels gathered elsewhere as answers of imported annotators. A second import adds nothing."""

from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from pathlib import Path

from django.db import connection
from django.utils import timezone

from annotation import planner, rows
from annotation.errors import Refusal
from annotation.labelling import schema, tallies
from annotation.labelling.defaults import DEFAULTS
from annotation.labelling.items import attributes_of
from annotation.labelling.models import Attribute, Label
from annotation.labelling.reading import LabelRows, is_cant_tell, read_labels
from annotation.labelling.results import labels_of
from annotation.locking import locked
from annotation.models import Link, Rater, Study
from annotation.readers.problems import MOST_LISTED, refuse_any, suggest

_NOTHING_IMPORTED = "Nothing was imported. Mend these and try again:"
_NAME_LENGTH = 200
# Plain SQL, because raters wait for the lock meanwhile, and building model rows takes several times as long.
_INSERT = """
    INSERT INTO labelling_label (item_id, rater_id, value_id, state, issued_at, expires_at, answered_at)
    SELECT column1, column2, CAST(column3 AS bigint), 'answered', %s, %s, %s FROM (VALUES {}) AS given
"""
# An item's id, its annotator's and the value's.
_Answer = tuple[int, int, int | None]


@dataclass(frozen=True)
class ImportedLabels:
    added: int
    known: int
    # Marked excluded in the file, though their annotator is not: exclusion here is of whole annotators.
    left_out: int


class _Target:
    """What the names in a file mean for one attribute."""

    def __init__(self, attribute: Attribute) -> None:
        self.attribute = attribute
        self.items = dict(attribute.items.values_list("instance__name", "pk"))
        self.values = {value.name.casefold(): value.pk for value in attribute.values.all()}

    def place(self, item: str, label: str) -> tuple[int, int | None]:
        if item not in self.items:
            raise Refusal(f"the study has no instance “{item}” with a {self.attribute.modality}.")
        if not is_cant_tell(label) and label.casefold() not in self.values:
            raise Refusal(
                f"“{label}” is none of the values of “{self.attribute.name}”: {', '.join(self.values)}."
            )
        return self.items[item], self.values.get(label.casefold())


def import_labels(study: Study, path: Path, attribute: str = "") -> ImportedLabels:
    """`attribute` stands in where the file has no such column."""
    read = read_labels(path)
    table = read.table
    asked = table["attribute"] if any(table["attribute"]) else [attribute] * len(table)
    with locked(study):
        targets = _targets(study, set(asked))
        raters = _raters(study, read)
        answers = labels_of(study).values_list("item", "rater", "value")
        stored = {(item_id, rater_id): value_id for item_id, rater_id, value_id in answers}
        new: list[_Answer] = []
        problems, known = [], 0
        items, names, labels = table["item"], table["rater"], table["label"]
        for row in read.distinct:
            rater = raters[names[row]]
            try:
                item_id, value_id = targets[asked[row]].place(items[row], labels[row])
                # A study's own export names its annotators, but a file must not put words in their mouths.
                if (item_id, rater.pk) not in stored and rater.source != Rater.Source.IMPORTED:
                    raise Refusal(f"“{names[row]}” is an annotator of this study, and gave no such label.")
                if stored.get((item_id, rater.pk), value_id) != value_id:
                    raise Refusal(
                        f"“{names[row]}” has already given another label. Stored labels never change."
                    )
            except Refusal as refusal:
                problems.append(f"{table.where(row)}: {refusal}")
                continue
            if (item_id, rater.pk) in stored:
                known += 1
            elif rater.excluded or not read.excluded[row]:
                new.append((item_id, rater.pk, value_id))
        refuse_any(problems, _NOTHING_IMPORTED)
        _insert(new)
        planner.note_added(len(new), Rater, Label)
        tallies.recount(study, sorted({item_id for item_id, _, _ in new}))
    return ImportedLabels(len(new), known, len(read.distinct) - len(new) - known)


def _insert(answers: list[_Answer]) -> None:
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    # In the order of the items, which is that of the index.
    answers = sorted(answers, key=itemgetter(0))
    for lot in tallies.lots(answers):
        rows.run(_INSERT.format(rows.slots(lot, "(%s, %s, %s)")), [now, now, now, *chain.from_iterable(lot)])


def _targets(study: Study, names: set[str]) -> dict[str, _Target]:
    """A default attribute that the file names is added to a study that lacks it."""
    present = set(study.attributes.values_list("name", flat=True))
    if names == {""} and attributes_of(study).count() != 1:
        raise Refusal("Say what these labels answer: add a column “attribute”, or give --attribute.")
    lacking = [{"name": name} for name in DEFAULTS if name in names - present]
    schema.save_attributes(study, lacking)
    found = {attribute.name: attribute for attribute in attributes_of(study)}
    if names == {""}:
        return {"": _Target(*found.values())}
    problems = [
        f"The study has no attribute “{name}”.{suggest(name, [*found, *DEFAULTS]) or ' Define it first.'}"
        for name in sorted(names - found.keys())[:MOST_LISTED]
    ]
    refuse_any(problems, _NOTHING_IMPORTED)
    return {name: _Target(found[name]) for name in names}


def _raters(study: Study, read: LabelRows) -> dict[str, Rater]:
    annotators = list(study.raters.filter(activity=Link.Activity.LABEL))
    named = {rater.pseudonym: rater for rater in annotators}
    named |= {rater.outside_id: rater for rater in annotators if rater.source == Rater.Source.IMPORTED}
    names = read.table["rater"]
    included = {name for name, excluded in zip(names, read.excluded, strict=True) if not excluded}
    new = [name for name in dict.fromkeys(names) if name not in named]
    too_long = [
        f"The rater “{name[:40]}…” has over {_NAME_LENGTH} characters."
        for name in new
        if len(name) > _NAME_LENGTH
    ]
    refuse_any(too_long, _NOTHING_IMPORTED)
    created = Rater.objects.bulk_create(
        Rater(
            study=study,
            activity=Link.Activity.LABEL,
            source=Rater.Source.IMPORTED,
            outside_id=name,
            finished_at=timezone.now(),
            excluded=name not in included,
            exclusion_reason="" if name in included else "Excluded in the imported file.",
        )
        for name in new
    )
    return named | dict(zip(new, created, strict=True))
