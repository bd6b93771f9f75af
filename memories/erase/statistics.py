"""PostgreSQL's planner keeps samples of each column, where erased words would stay until it next takes them."""

from typing import Any

from django.db import connections

# Columns wider than a label. No query is planned by their values, and the game's own ids are not words.
_SAMPLED = r"""
    select attrelid::regclass::text, quote_ident(attname) from pg_attribute join pg_class c on c.oid = attrelid
    where relname like 'memories\_%' and relkind = 'r' and pg_table_is_visible(c.oid)
      and attnum > 0 and not attisdropped and attname <> 'external_id'
      and attlen = -1 and (atttypid <> 'varchar'::regtype or atttypmod > 64) and attstattarget is distinct from 0
"""


def keep_words_out_of_statistics(*, using: str, **signal: Any) -> None:
    """Runs after every migration, so that a new column is covered too."""
    with connections[using].cursor() as cursor:
        cursor.execute(_SAMPLED)
        for table, column in cursor.fetchall():
            cursor.execute(f"alter table {table} alter column {column} set statistics 0")
