"""Judge what a later line does to a known fact."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from language.embedder import Embeddings
from language.judge import heads
from language.judge.encoder import TunedEncoder
from language.judge.heads import Relation
from language.judge.model import SHIPPED, Models
from language.judge.network import grams, hashed
from language.judge.tokens import tokenize
from language.labels import Slot
from language.terms import search_terms
from language.vectors import Vector, Vectors

# The careful encoder reads a pair again unless the quick one gives less than this chance that the two are related.
MAY_RELATE = 0.1
CAREFUL_SHARE = 0.85
NETWORK_SHARE = 0.25


@dataclass(frozen=True)
class Side:
    """A fact, or a later line with what it states, if anything."""

    words: str
    slot: Slot | None = None
    value: str = ""
    ended: bool = False

    @property
    def ids(self) -> list[int]:
        """Naming the slot tells the encoder what a bare answer was about."""
        return tokenize(f"{'former ' if self.ended else ''}{self.slot or 'news'}: {self.words}").ids


def relate(
    facts: Sequence[Side], later: Side, embeddings: Embeddings, *, careful: bool, models: Models = SHIPPED
) -> list[dict[Relation, float]]:
    rows = [heads.pair_row(fact.ids, later.ids) for fact in facts]
    logits = _relations(models.quick, rows)
    doubtful = 1 - heads.softmax(logits)[:, heads.RELATIONS.index(Relation.BOTH)] >= MAY_RELATE
    again = [at for at, row in enumerate(rows) if careful and doubtful[at] and models.careful.knows(row)]
    if again:
        logits[again] += CAREFUL_SHARE * (_relations(models.careful, [rows[at] for at in again]) - logits[again])
    for at, fact in enumerate(facts):
        logits[at] += NETWORK_SHARE * (models.pair.logits(*pair_inputs(fact, later, embeddings)) - logits[at])
    return [dict(zip(heads.RELATIONS, chances, strict=True)) for chances in heads.softmax(logits).tolist()]


def _relations(encoder: TunedEncoder, rows: list[list[int]]) -> Vectors:
    means = [outputs[:, heads.COLUMNS["relation"]].mean(axis=0) for outputs in encoder.outputs(rows)]
    return np.array(means, np.float32).reshape(len(rows), len(heads.RELATIONS))


def pair_inputs(fact: Side, later: Side, embeddings: Embeddings) -> tuple[Vector, list[int]]:
    """For the small network: how alike the two are, how their slots and values meet, and the later line's words."""
    earlier_vector, later_vector = embeddings.of([fact.words, later.words])
    alike = float(earlier_vector @ later_vector)
    old, new, said = (set(search_terms(text)) for text in (fact.value, later.value, later.words))
    named = len(old & said) / max(len(old), 1)
    measures = [
        alike,
        named,
        len(old & new) / max(len(old | new), 1),
        float(fact.slot == later.slot),
        float(later.slot is None),
        float(later.ended),
        float(bool(said & set(search_terms(fact.words)))),
    ]
    slots = [0.5 * (slot == fact.slot) for slot in heads.SLOTS]
    meeting = f"{later.ended} {named >= 0.5}"
    kinds = [f"{fact.slot} {later.slot}", f"{fact.slot} {later.slot} {meeting}", f"{fact.slot == later.slot} {meeting}"]
    # Repeated, to weigh against the many n-grams.
    features = hashed(kinds) * 3 + grams(later.words)
    vector = np.concatenate([measures, slots, later_vector / 2, earlier_vector * later_vector * 4], dtype=np.float32)
    return vector, features
