"""Fetching what has changed in a bond as a few packed arrays: one row, however large the bond is."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from characters.sql import rows
from language.embedder import EmbedderError, get_embedder
from language.labels import Act, Deed, Slot, Topic
from language.terms import TermIds
from language.vectors import Vectors
from memories.models import Memory, Speaker

NO_DAY = -(2**31)
SPEAKERS, STATUSES = (tuple(map(str, names)) for names in (Speaker, Memory.Status))
ACTS, SLOTS, DEEDS = (tuple(map(str, names)) for names in (Act, Slot, Deed))
TOPIC_BITS = {topic: 1 << place for place, topic in enumerate(Topic)}

_SEND = {"i8": "int8send", "i4": "int4send", "i2": "int2send", "f8": "float8send", "?": "boolsend"}
_CAST = {"i8": "int8", "i4": "int4", "i2": "int2", "f8": "float8", "?": "bool"}


class _Record:
    """Columns as a NumPy record type, and the SQL that packs a row into it."""

    def __init__(self, **columns: tuple[str, str]) -> None:
        self.dtype = np.dtype([(name, kind) for name, (kind, _) in columns.items()], align=True)
        self._wire = np.dtype([(name, f">{kind}") for name, (kind, _) in columns.items()])
        self.sql = " || ".join(f"{_SEND[kind]}(({sql})::{_CAST[kind]})" for kind, sql in columns.values())

    def unpack(self, packed: bytes | None) -> np.ndarray:
        return np.frombuffer(packed or b"", self._wire).astype(self.dtype)


def _array(names: Iterable[str]) -> str:
    return f"'{{{','.join(names)}}}'::varchar[]"


def _code(column: str, names: Iterable[str]) -> tuple[str, str]:
    return "i2", f"coalesce(array_position({_array(names)}, {column}) - 1, -1)"


def _ordinal(column: str) -> tuple[str, str]:
    return "i4", f"coalesce({column} - date '0001-01-01' + 1, {NO_DAY})"


LINE = _Record(
    id=("i8", "id"),
    at=("f8", "date_part('epoch', at)"),
    conversation=("i8", "conversation"),
    day=("i4", f"coalesce(day, {NO_DAY})"),
    length=("i4", "length(terms) / 4"),
    speaker=_code("speaker", SPEAKERS),
    asks=("?", "vector is not null"),
)
EXCERPT = _Record(
    id=("i8", "id"),
    memory=("i8", "memory_id"),
    line=("i8", "coalesce(turn_id, -id)"),
    occurred_on=_ordinal("occurred_on"),
    day=("i4", f"coalesce(day, {NO_DAY})"),
    length=("i4", "length(terms) / 4"),
    is_detail=("?", "is_detail"),
    is_personal=("?", "is_personal"),
    is_dated=("?", "is_dated"),
)
MEMORY = _Record(
    id=("i8", "id"),
    replaced_by=("i8", "coalesce(replaced_by_id, 0)"),
    touched_on=_ordinal("touched_on"),
    topics=(
        "i4",
        " | ".join(f"coalesce(1 << (array_position({_array(Topic)}, topics[{n}]) - 1), 0)" for n in (1, 2, 3)),
    ),
    importance=("i2", "case when starred then 10 else importance end"),
    status=_code("status", STATUSES),
    speaker=_code("speaker", SPEAKERS),
    act=_code("act", ACTS),
    slot=_code("slot", SLOTS),
    about_player=("?", "about = 'player'"),
    deed=_code("deed", DEEDS),
    is_guessed_habit=("?", "form = 'promoted' and tentative"),
)

# What the player or the game wrote directly has no turn, so it stands as a line of its own. All the aggregates of one
# subquery see its rows in the same order.
_CHANGES = f"""
    select b.revision, b.reshaped, l.*, e.*, m.*, d.* from memories_bond b,
    (select string_agg({LINE.sql}, ''), string_agg(terms, ''), string_agg(halfvec_send(vector), ''),
            array_agg(convert_to(external_id, 'UTF8')) from (
        select id, at, conversation::int8, day, speaker, terms, vector, external_id from memories_turn
        where bond_id = %(bond)s and revision > %(since)s and state = 'read'
        union all
        select -id, said_at, -id, day, 'narrator', '', null, '' from memories_excerpt
        where bond_id = %(bond)s and revision > %(since)s and turn_id is null
    ) lines) l,
    (select string_agg({EXCERPT.sql}, ''), string_agg(terms, ''), string_agg(halfvec_send(vector), ''),
            bool_or(embedder <> %(embedder)s)
        from memories_excerpt where bond_id = %(bond)s and revision > %(since)s) e,
    (select string_agg({MEMORY.sql}, '') from memories_memory where bond_id = %(bond)s and revision > %(since)s) m,
    (select string_agg(int4send({_ordinal("date")[1]}), '') from memories_playday where bond_id = %(bond)s) d
    where b.id = %(bond)s
"""


@dataclass(frozen=True)
class Part:
    records: np.ndarray
    terms: TermIds
    vectors: Vectors


@dataclass(frozen=True)
class Changes:
    revision: int
    reshaped: int
    lines: Part
    # The game's own id of each line, in UTF-8.
    sources: np.ndarray
    excerpts: Part
    memories: np.ndarray
    play_days: np.ndarray

    @property
    def is_empty(self) -> bool:
        return not (len(self.lines.records) or len(self.excerpts.records) or len(self.memories))


def load_changes(bond_id: int, *, since: int) -> Changes | None:
    """The rows stamped after this revision, from one snapshot. None if the bond is gone."""
    embedder = get_embedder()
    found = rows(_CHANGES, {"bond": bond_id, "since": since, "embedder": embedder.name}, often=True)
    if not found:
        return None
    revision, reshaped, *parts, other_model, memories, days = found[0]
    if other_model:
        raise EmbedderError(f"Some vectors were not made by {embedder.name}. Run `jide reembed`.")
    return Changes(
        revision,
        reshaped,
        _part(LINE, embedder.dimensions, *parts[:3]),
        np.array(parts[3] or [], np.bytes_),
        _part(EXCERPT, embedder.dimensions, *parts[4:]),
        MEMORY.unpack(memories),
        np.sort(np.frombuffer(days or b"", ">i4").astype(np.int32)),
    )


def _part(record: _Record, dimensions: int, packed: bytes | None, terms: bytes | None, vectors: bytes | None) -> Part:
    # pgvector sends two 16-bit words before each vector.
    halves = np.frombuffer(vectors or b"", ">f2").reshape(-1, dimensions + 2)[:, 2:]
    return Part(record.unpack(packed), np.frombuffer(terms or b"", "<u4"), halves.astype(np.float32))
