"""Fixed queries for the routes that run before every line of dialogue.

The ORM takes several times longer to build a small query than PostgreSQL takes to answer it.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models.base import ModelState


class Query:
    """SQL whose `{columns}` become one instance of each model, or None where an outer join found no row.

    Any columns after those follow as they are.
    """

    def __init__(self, sql: str, *, skip: tuple[str, ...] = (), **aliases: type[models.Model]) -> None:
        self._shapes = [_Shape(model, skip) for model in aliases.values()]
        columns = [f'{alias}."{f.column}"' for alias, s in zip(aliases, self._shapes, strict=True) for f in s.fields]
        self._sql = sql.format(columns=", ".join(columns))

    def all(self, **parameters: Any) -> list[list[Any]]:
        return [self._instances(row) for row in rows(self._sql, parameters, often=True)]

    def _instances(self, row: tuple) -> list[Any]:
        instances, start = [], 0
        for shape in self._shapes:
            end = start + len(shape.fields)
            instances.append(shape.instance(list(row[start:end])))
            start = end
        return [*instances, *row[start:]]


def rows(sql: str, parameters: Mapping[str, Any], *, often: bool = False) -> list[tuple]:
    """A query that runs `often` keeps its cursor, which knows how to read its columns. Pass it no words to hold."""
    database = connections[DEFAULT_DB_ALIAS]
    database.ensure_connection()
    kept = vars(database.connection).setdefault("kept_cursors", {}) if often else {}
    if sql not in kept:
        with database.wrap_database_errors:
            kept[sql] = database.connection.cursor(binary=True)  # less to send and to parse
    cursor = (database.make_debug_cursor if database.queries_logged else database.make_cursor)(kept[sql])
    cursor.execute(sql, parameters)
    found: list[tuple] = cursor.fetchall()
    kept[sql].pgresult.clear()
    return found


def array_of(keys: Iterable[int]) -> str:
    """For a parameter that is cast to `int8[]`: adapting a list costs more than a small query."""
    return f"{{{','.join(map(str, keys))}}}"


def release_connection() -> None:
    """Before a long wait, give the connection back to the pool. The next query takes another."""
    if not connection.in_atomic_block:
        connection.close()


class _Shape:
    def __init__(self, model: type[models.Model], skip: tuple[str, ...]) -> None:
        self.model = model
        self.fields = [field for field in model._meta.concrete_fields if field.name not in skip]
        self.names = [field.attname for field in self.fields]
        # In binary, psycopg decodes JSON itself.
        converted = ((n, field) for n, field in enumerate(self.fields) if not isinstance(field, models.JSONField))
        self.converters = [(n, field.from_db_value) for n, field in converted if hasattr(field, "from_db_value")]

    def instance(self, values: list[Any]) -> models.Model | None:
        if values[0] is None:
            return None
        for position, convert in self.converters:
            values[position] = convert(values[position], None, connection)
        # As unpickling does: `__init__` would cost more than the query.
        instance = self.model.__new__(self.model)
        instance.__dict__.update(zip(self.names, values, strict=True), _state=ModelState())
        instance._state.adding, instance._state.db = False, DEFAULT_DB_ALIAS
        return instance
