"""Any model's rows as lines of JSON and back, exactly: same keys, same timestamps, no signals."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, models

from annotation import planner

Table = type[models.Model]

# Who is signed in, and what the workers are doing, mean nothing in another place.
LEFT_OUT = ("sessions", "jobs")
ROWS_PER_LINE = 100
PLAIN_FIELDS = (models.IntegerField, models.CharField, models.TextField, models.BooleanField)


def all_tables() -> dict[str, Table]:
    return {
        model._meta.db_table: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def backed_up_tables() -> dict[str, Table]:
    return {name: table for name, table in all_tables().items() if table._meta.app_label not in LEFT_OUT}


def columns(table: Table) -> list[str]:
    return [field.attname for field in table._meta.local_concrete_fields]


def dump(table: Table) -> Iterator[bytes]:
    """Lines that each hold a list of rows."""
    rows = table._base_manager.order_by().values_list(*columns(table)).iterator(ROWS_PER_LINE)
    while chunk := list(islice(rows, ROWS_PER_LINE)):
        yield json.dumps(chunk, separators=(",", ":"), default=_as_text).encode() + b"\n"


def _as_text(value: object) -> str:
    """In the form that the field's `to_python` reads."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def load(name: str, column_names: list[str], lines: Iterable[bytes]) -> None:
    by_name = {field.attname: field for field in all_tables()[name]._meta.local_concrete_fields}
    fields = [by_name[column] for column in column_names]
    converters = [(place, _converter(field)) for place, field in enumerate(fields) if not _is_plain(field)]
    quote = connection.ops.quote_name
    insert = f"INSERT INTO {quote(name)} ({', '.join(quote(str(field.column)) for field in fields)}) VALUES "
    slots = f"({', '.join(['%s'] * len(fields))})"
    added = 0
    with connection.cursor() as cursor:
        for line in lines:
            rows = json.loads(line)
            added += len(rows)
            for row in rows:
                for place, convert in converters:
                    row[place] = convert(row[place])
            cursor.execute(insert + ", ".join([slots] * len(rows)), [value for row in rows for value in row])
    planner.note_added(added, all_tables()[name])


def _is_plain(field: "models.Field[Any, Any]") -> bool:
    """Whether both databases take the value just as JSON gives it."""
    return isinstance(field.target_field if isinstance(field, models.ForeignKey) else field, PLAIN_FIELDS)


def _converter(field: "models.Field[Any, Any]") -> Callable[[Any], Any]:
    database = connections[DEFAULT_DB_ALIAS]
    # Where a JSON column cannot be NULL, None was JSON's own null.
    prepare = field.get_db_prep_save if field.null else field.get_db_prep_value
    return lambda value: prepare(field.to_python(value), database)


def empty_all() -> None:
    with connection.cursor() as cursor:
        for name in all_tables():
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(name)}")


def resume_numbering() -> None:
    """New rows must take ids above the restored ones."""
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(backed_up_tables().values())):
            cursor.execute(statement)
