"""A palace laid out for search, kept in the process until the character's revision moves on."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from django.db.models import BinaryField, Func, QuerySet

from characters.models import Character, PalaceEntry
from characters.palace.triggers import Phrase, TriggerTable, forms_of
from characters.palace.wording import spoken
from language.embedder import get_embedder, search_model
from language.terms import TermIds, search_terms, term_ids
from language.vectors import Vector, Vectors

# About 400 MB when full. Each palace counts for a few rows more, so that empty ones are bounded too.
CACHED_ROWS = 100_000
ROWS_FOR_UPKEEP = 10


@dataclass(frozen=True, slots=True)
class Entry:
    """An entry as it may be put into a prompt: macros filled in, each text on one line."""

    pk: int
    key: str
    tier: str
    content: str
    emotion: str
    triggers: tuple[str, ...]
    weight: int
    manifestation: str
    is_secret: bool
    secret_threshold: int | None
    needs_rewrite: bool
    updated_at: datetime
    # Each form that a trigger is found in, and the trigger.
    phrases: dict[Phrase, str]
    terms: TermIds

    def get_tier_display(self) -> str:
        """Named as on the model, so that one template shows both."""
        return str(PalaceEntry.Tier(self.tier).label)


class PalaceIndex:
    def __init__(self, character: Character, entries: list[Entry], vectors: Vectors) -> None:
        self.revision = character.revision
        self.basis = _basis(character)
        self.entries = entries
        self.vectors = vectors
        self.weights = np.array([entry.weight for entry in entries], np.float32)
        self.is_secret = np.array([entry.is_secret for entry in entries], bool)
        self.is_open_core = np.array([entry.tier == PalaceEntry.Tier.CORE for entry in entries], bool) & ~self.is_secret
        open_core = (entries[row] for row in np.flatnonzero(self.is_open_core))
        self.open_core = sorted(open_core, key=lambda entry: -entry.weight)
        self.triggers = TriggerTable(entry.phrases for entry in entries)
        terms = np.concatenate([term_ids(()), *(entry.terms for entry in entries)])
        order = np.argsort(terms)
        self._terms = terms[order]
        self._term_rows = np.repeat(np.arange(len(entries)), [len(entry.terms) for entry in entries])[order]

    def shared_terms(self, worth: dict[str, float]) -> Vector:
        """For each entry, the worth of the terms that it has. A term that many entries have is worth less."""
        ids = term_ids(worth)
        total = np.zeros(len(self.entries), np.float32)
        spans = zip(self._terms.searchsorted(ids), self._terms.searchsorted(ids, "right"), strict=True)
        for (start, end), value in zip(spans, worth.values(), strict=True):
            if end > start:
                total[self._term_rows[start:end]] += value / float(end - start) ** 0.5
        return total


_cache: OrderedDict[int, PalaceIndex] = OrderedDict()
_cache_lock = threading.Lock()
# Threads that want the same palace wait for one of them to build it; most others pass.
_building = [threading.Lock() for _ in range(16)]


def palace_index(character: Character) -> PalaceIndex:
    index = _cached(character.pk)
    if index is not None and _is_current(index, character):
        return index
    with _building[character.pk % len(_building)]:
        index = _cached(character.pk)
        if index is None or not _is_current(index, character):
            index = _build(character, index)
            _keep(character.pk, index)
        return index


def _basis(character: Character) -> tuple[str, str, str]:
    """What every entry's prepared form depends on."""
    return character.name, character.language, search_model()


def _is_current(index: PalaceIndex, character: Character) -> bool:
    return index.revision == character.revision and index.basis == _basis(character)


def _cached(pk: int) -> PalaceIndex | None:
    with _cache_lock:
        if pk in _cache:
            _cache.move_to_end(pk)
        return _cache.get(pk)


def _keep(pk: int, index: PalaceIndex) -> None:
    with _cache_lock:
        _cache[pk] = index
        rows = sum(len(kept.entries) + ROWS_FOR_UPKEEP for kept in _cache.values())
        while rows > CACHED_ROWS and len(_cache) > 1:
            rows -= len(_cache.popitem(last=False)[1].entries) + ROWS_FOR_UPKEEP


def _build(character: Character, old: PalaceIndex | None) -> PalaceIndex:
    """Only entries that changed since the old index are read and prepared again."""
    rows: dict[int, tuple[Entry, Vector]] = {}
    unread = character.palace.all()
    if old is not None and old.entries and old.basis == _basis(character):
        stamps = dict(character.palace.values_list("pk", "updated_at"))
        for entry, vector in zip(old.entries, old.vectors, strict=True):
            if stamps.get(entry.pk) == entry.updated_at:
                rows[entry.pk] = entry, vector
        unread = unread.filter(pk__in=stamps.keys() - rows.keys())
    for row, vector in _with_vectors(unread):
        rows[row.pk] = _prepared(row, character), vector
    ordered = [rows[pk] for pk in sorted(rows)]
    return PalaceIndex(character, [entry for entry, _ in ordered], np.array([v for _, v in ordered], np.float32))


def _with_vectors(entries: QuerySet[PalaceEntry]) -> Iterator[tuple[PalaceEntry, Vector]]:
    # In binary, which is far quicker to read than text: a header of four bytes, then the halves.
    packed = Func("vector", function="halfvec_send", output_field=BinaryField())
    model, foreign = search_model(), []
    for row in entries.defer("vector").annotate(packed=packed):
        if row.packed and row.embedder == model:
            yield row, np.frombuffer(row.packed, ">f2", offset=4)
        else:
            foreign.append(row)
    # Between a change of model and `reembed`, stored vectors cannot be compared with the line's.
    if foreign:
        yield from zip(foreign, get_embedder().embed([row.embedded_text() for row in foreign]), strict=True)


def _prepared(row: PalaceEntry, character: Character) -> Entry:
    triggers = tuple(filter(None, (spoken(trigger, character) for trigger in row.triggers)))
    return Entry(
        pk=row.pk,
        key=row.key,
        tier=row.tier,
        content=spoken(row.content, character),
        emotion=spoken(row.emotion, character),
        triggers=triggers,
        weight=row.weight,
        manifestation=spoken(row.manifestation, character),
        is_secret=row.is_secret,
        secret_threshold=row.secret_threshold,
        needs_rewrite=row.needs_rewrite,
        updated_at=row.updated_at,
        phrases={phrase: trigger for trigger in triggers for phrase in forms_of(trigger)},
        terms=np.unique(term_ids(search_terms(row.embedded_text()))),
    )
