"""The `attributes` and `[[labelling]]` of a study file."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from annotation.errors import Refusal
from annotation.intake.sections import Section, read_fields, unknown_keys
from annotation.labelling import planning, review, schema
from annotation.labelling.example_files import read_example
from annotation.labelling.items import attributes_of
from annotation.labelling.models import Attribute, Item, LabellingJob, Value
from annotation.models import Study
from annotation.readers.text import tidy

DEFAULT = "default"
Table = dict[str, Any]


def _read_each(entries: list[Any], kind: str, read: Callable[[Table, list[str]], Table]) -> list[Table]:
    """A bare name stands for a table with only that name."""
    found: list[Table] = []
    problems = []
    for number, entry in enumerate(entries, 1):
        own: list[str] = []
        table = read(entry if isinstance(entry, dict) else {"name": entry}, own)
        if "name" not in table and not own:
            own.append("name is missing.")
        elif "name" in table and any(other.get("name") == table["name"] for other in found):
            own.append("it is there twice.")
        found.append(table)
        problems += [f"{kind} {table.get('name', number)}: {problem}" for problem in own]
    if problems:
        raise Refusal(f"Not every {kind} is valid.", problems)
    return found


def _read_attributes(given: Any, folder: Path) -> list[Table] | str:
    def read(table: Table, problems: list[str]) -> Table:
        problems += unknown_keys(table, (*schema.FIELDS, "values", "gold"))
        fields = read_fields(Attribute, schema.FIELDS, table, problems)
        if "values" in table:
            fields["values"] = _read_values(table["values"], folder, problems)
        gold = table.get("gold", {})
        if not isinstance(gold, dict) or not all(isinstance(value, str) for value in gold.values()):
            problems.append('gold must pair instances with values, such as {"anna" = "yes"}.')
        elif "gold" in table:
            fields["gold"] = {tidy(name): tidy(value) for name, value in gold.items()}
        return fields

    if given == DEFAULT:
        return DEFAULT
    if not isinstance(given, list):
        raise Refusal(
            'Write attributes = "default", list default ones by name, or start each with [[attributes]].'
        )
    return _read_each(given, "attribute", read)


def _read_values(given: Any, folder: Path, problems: list[str]) -> list[Table]:
    def read(table: Table, own: list[str]) -> Table:
        own += unknown_keys(table, (*schema.VALUE_FIELDS, "example"))
        fields = read_fields(Value, (*schema.VALUE_FIELDS, "example"), table, own)
        if path := fields.get("example"):
            try:
                fields["example"] = read_example(folder / path.replace("\\", "/"), path)
            except Refusal as refusal:
                own.append(refusal.message)
        return fields

    if not isinstance(given, list):
        problems.append('values must be a list, such as ["no", "yes"].')
        return []
    try:
        return _read_each(given, "value", read)
    except Refusal as refusal:
        problems += refusal.problems
        return []


def _apply_attributes(study: Study, described: list[Table] | str) -> None:
    if isinstance(described, str):
        schema.add_defaults(study)
        return
    for attribute, fields in zip(schema.save_attributes(study, described), described, strict=True):
        if "gold" in fields:
            review.set_gold(attribute, dict.fromkeys(review.gold_of(attribute)) | fields["gold"])


def _write_attributes(study: Study) -> list[Table] | None:
    tables = []
    gold: dict[int, dict[str, str]] = defaultdict(dict)
    known = Item.objects.filter(attribute__study=study, state=Item.State.GOLD).order_by("instance__name")
    for attribute_id, instance, answer in known.values_list("attribute", "instance__name", "value__name"):
        gold[attribute_id][instance] = answer
    for attribute in attributes_of(study).prefetch_related("values"):
        table = schema.describe(attribute)
        table["values"] = [
            _filled(fields | {"example": value.example_source})
            for fields, value in zip(table["values"], attribute.values.all(), strict=True)
        ]
        tables.append(_filled(table | {"gold": gold[attribute.pk]}))
    return tables or None


def _filled(table: Table) -> Table:
    return {key: value for key, value in table.items() if value not in (None, "", [], {})}


def _read_jobs(given: Any, folder: Path) -> list[Table]:
    def read(table: Table, problems: list[str]) -> Table:
        problems += unknown_keys(table, (*planning.FIELDS, *planning.LISTS))
        fields = {"name": planning.USUAL_NAME} | read_fields(LabellingJob, planning.FIELDS, table, problems)
        for key in planning.LISTS:
            names = table.get(key, [])
            if isinstance(names, list) and all(isinstance(name, str) for name in names):
                fields[key] = [tidy(name) for name in names]
            else:
                problems.append(f"{key} must be a list of names in quotes.")
        return fields

    jobs = [given] if isinstance(given, dict) else given
    if not isinstance(jobs, list):
        raise Refusal("Start each labelling job with [[labelling]].")
    return _read_each(jobs, "job", read)


def _apply_jobs(study: Study, described: list[Table]) -> None:
    for fields in described:
        if job := study.labelling_jobs.filter(name=fields["name"]).first():
            planning.update_job(job, **fields)
        else:
            planning.create_job(study, **fields)


def _write_jobs(study: Study) -> list[Table] | None:
    jobs = study.labelling_jobs.prefetch_related(*planning.LISTS)
    return [_filled(planning.describe_job(job) | {"status": None}) for job in jobs] or None


SECTIONS = [
    Section("attributes", _read_attributes, _apply_attributes, _write_attributes),
    Section("labelling", _read_jobs, _apply_jobs, _write_jobs),
]
