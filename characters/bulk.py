"""Writing many rows with one prepared statement.

The ORM builds new SQL for every batch, with a placeholder for each value, and that takes longer than storing them.
Here the rows travel as one JSON array.
"""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

import numpy as np
import orjson
from django.db import DEFAULT_DB_ALIAS, models
from pgvector.django import HalfVectorField

from characters.sql import array_of, rows

VECTOR_DIGITS = 5


def insert_all(instances: Sequence[models.Model]) -> None:
    """Like `bulk_create`, for instances of one model whose key is a serial `id`."""
    if not instances:
        return
    meta = instances[0]._meta
    fields = [field for field in meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    keys = rows(
        f"""insert into {meta.db_table} ({columns})
            select {columns} from json_populate_recordset(null::{meta.db_table}, %(rows)s::json) returning id""",
        {"rows": _as_json(instances, fields, adding=True)},
    )
    for instance, (key,) in zip(instances, keys, strict=True):
        instance.pk, instance._state.adding, instance._state.db = key, False, DEFAULT_DB_ALIAS


def update_all(instances: Sequence[models.Model], names: Iterable[str] = ()) -> None:
    """Like `bulk_update`. With no names, it saves every field."""
    if not instances:
        return
    meta, names = instances[0]._meta, set(names)
    fields = [field for field in meta.concrete_fields if not field.primary_key and (not names or field.name in names)]
    changes = ", ".join(f'"{field.column}" = new."{field.column}"' for field in fields)
    # The keys are given twice, so that no plan reads the whole table to join it.
    rows(
        f"""update {meta.db_table} stored set {changes}
            from json_populate_recordset(null::{meta.db_table}, %(rows)s::json) new
            where stored.id = new.id and stored.id = any(%(keys)s::int8[]) returning 1""",
        {"rows": _as_json(instances, [meta.pk, *fields], adding=False), "keys": array_of(i.pk for i in instances)},
    )


def _as_json(instances: Sequence[models.Model], fields: Sequence[Any], *, adding: bool) -> str:
    for link in (field for field in fields if field.is_relation):
        for instance in instances:
            # The other end may have got its key since it was assigned.
            if getattr(instance, link.attname) is None and (other := link.get_cached_value(instance, None)):
                setattr(instance, link.name, other)
    records = [{field.column: field.pre_save(instance, adding) for field in fields} for instance in instances]
    for column in (field.column for field in fields if isinstance(field, HalfVectorField)):
        for record in (record for record in records if isinstance(record[column], np.ndarray)):
            record[column] = _as_vector(record[column])
    return orjson.dumps(records, _as_text, orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_PASSTHROUGH_DATETIME).decode()


def _as_vector(vector: np.ndarray) -> str:
    """PostgreSQL reads one short string faster than an array. A half keeps hardly more digits."""
    return orjson.dumps(vector.round(VECTOR_DIGITS), option=orjson.OPT_SERIALIZE_NUMPY).decode()


def _as_text(value: bytes | date) -> str:
    """orjson itself would round a time's offset to the minute."""
    return value.isoformat() if isinstance(value, date) else rf"\x{value.hex()}"
