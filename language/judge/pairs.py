"""Judge what a later line does to a known fact."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from language.embedder import Embeddings
from language.embedder.tuned import tokenize
from language.judge import heads
from language.judge.heads import Relation
from language.judge.model import SHIPPED, Models
from language.judge.network import grams, hashed
from language.labels import Slot
from language.terms import search_terms
from language.vectors import Vector

# The small network's share of the judgement. The tuned encoder has the rest.
SECOND_OPINION = 0.5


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
    facts: Sequence[Side], later: Side, embeddings: Embeddings, models: Models = SHIPPED
) -> list[dict[Relation, float]]:
    found = []
    for fact, outputs in zip(facts, models.outputs([heads.pair_row(f.ids, later.ids) for f in facts]), strict=True):
        second = models.pair.logits(*pair_inputs(fact, later, embeddings))
        logits = (1 - SECOND_OPINION) * outputs[0, heads.COLUMNS["relation"]] + SECOND_OPINION * second
        found.append(dict(zip(heads.RELATIONS, heads.softmax(logits).tolist(), strict=True)))
    return found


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
