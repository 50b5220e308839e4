"""Loading and saving model rows with SQL that is built once.

The ORM spends several times longer composing a simple statement than the database spends running it. That
matters only in the rater's cycle, so everything else uses the ORM.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model

Row = TypeVar("Row", bound=Model)


def run(sql: str, params: Sequence[Any]) -> list[tuple[Any, ...]]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall() if cursor.description else []


def slots(values: Sequence[object], slot: str = "%s") -> str:
    return ", ".join([slot] * len(values))


def select(model: type[Row], where: str, params: Sequence[Any], related: tuple[str, ...] = ()) -> list[Row]:
    """The rows that match `where`, in which the table is `t`, with the named foreign keys loaded too."""
    sql, parts = _selection(model, related)
    found = []
    for values in run(f"{sql} WHERE {where}", params):
        row, *others = (load(values) for load in parts)
        for name, other in zip(related, others, strict=True):
            row._state.fields_cache[name] = other
        found.append(row)
    return found


def insert(row: Row) -> Row:
    database = connections[DEFAULT_DB_ALIAS]
    meta = row._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    sql = f"INSERT INTO {meta.db_table} ({columns}) VALUES ({slots(fields)})"
    with database.cursor() as cursor:
        if row.pk is not None:
            cursor.execute(sql, _values(row, fields))
        elif database.features.can_return_columns_from_insert:
            cursor.execute(f"{sql} RETURNING id", _values(row, fields))
            row.pk = cursor.fetchall()[0][0]
        else:
            cursor.execute(sql, _values(row, fields))
            row.pk = cursor.lastrowid
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def update(row: Model, *names: str) -> None:
    fields = [field for field in row._meta.concrete_fields if field.name in names]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    run(f"UPDATE {row._meta.db_table} SET {changes} WHERE id = %s", [*_values(row, fields), row.pk])


def _values(row: Model, fields: Sequence["Field[Any, Any]"]) -> list[Any]:
    database = connections[DEFAULT_DB_ALIAS]
    return [field.get_db_prep_save(getattr(row, field.attname), database) for field in fields]


@cache
def _selection(model: type[Model], related: tuple[str, ...]) -> tuple[str, list[Callable[[Any], Any]]]:
    tables = {"t": model}
    source = f"{model._meta.db_table} t"
    for name in related:
        key: Any = model._meta.get_field(name)
        tables[f"t_{name}"] = key.related_model
        source += f" LEFT JOIN {key.related_model._meta.db_table} t_{name} ON t_{name}.id = t.{key.column}"
    columns: list[str] = []
    parts = []
    for alias, table in tables.items():
        parts.append(_loader(table, len(columns)))
        columns += [f'{alias}."{field.column}"' for field in table._meta.concrete_fields]
    return f"SELECT {', '.join(columns)} FROM {source}", parts


def _loader(model: type[Model], start: int) -> Callable[[Any], Any]:
    """Turns the model's columns of a result into a row, converting them as the ORM does."""
    database = connections[DEFAULT_DB_ALIAS]
    fields = model._meta.concrete_fields
    names = [field.attname for field in fields]
    columns = [field.get_col(model._meta.db_table) for field in fields]
    conversions = [
        (index, convert, column)
        for index, column in enumerate(columns)
        for convert in database.ops.get_db_converters(column) + column.get_db_converters(database)
    ]

    def load(result: Sequence[Any]) -> Model | None:
        values = list(result[start : start + len(fields)])
        if values[0] is None:
            return None
        for index, convert, column in conversions:
            values[index] = convert(values[index], column, database)
        return model.from_db(DEFAULT_DB_ALIAS, names, values)

    return load
