"""Which entries a line wakes, and which of those she keeps to herself."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from characters.models import Character
from characters.palace.index import Entry, PalaceIndex, palace_index
from characters.palace.triggers import phrase_of
from language.embedder import Embeddings
from language.terms import search_terms

if TYPE_CHECKING:
    from language.judge import Gist

MOST_WOKEN = 3
# A score is the similarity of meaning plus these shares of the other signals, each of which runs from 0 to 1.
TRIGGER_SHARE = 0.15
WORDS_SHARE = 0.15
WEIGHT_SHARE = 0.02
# Without a trigger, an entry must reach the floor. The likelier the line is small talk, the higher that is.
FLOOR = 0.22
SMALL_TALK_RISE = 0.4
# Entries this far behind the best stay asleep.
MARGIN = 0.15
# Past this, only a line that is nothing but a trigger wakes anything.
SURELY_SMALL_TALK = 0.9
# Entries this alike speak of the same thing, and may disagree about it.
SAME_SUBJECT = 0.6
SHORTLIST = 12


@dataclass(frozen=True)
class Woken:
    entry: Entry
    # The parts that the score is the sum of.
    meaning: float
    trigger: float
    words: float
    weight: float
    # The entry's triggers that are in the line.
    fired: tuple[str, ...]

    @property
    def score(self) -> float:
        return self.meaning + self.trigger + self.words + self.weight

    @property
    def parts(self) -> dict[str, float]:
        return {"meaning": self.meaning, "trigger": self.trigger, "words": self.words, "weight": self.weight}

    def as_dict(self, explain: bool = False) -> dict[str, Any]:
        entry = self.entry
        shown = {
            "id": entry.key,
            "tier": entry.tier,
            "content": entry.content,
            "emotion": entry.emotion,
            "triggers": list(entry.triggers),
            "weight": entry.weight,
            "manifestation": entry.manifestation,
            "is_secret": entry.is_secret,
            "score": round(self.score, 3),
        }
        if explain:
            shown["explain"] = {name: round(part, 3) for name, part in self.parts.items()} | {"fired": [*self.fired]}
        return shown


@dataclass(frozen=True)
class Waking:
    """Safe to show: of a withheld secret it holds only the count."""

    entries: list[Woken]
    withheld: int


def wake(
    character: Character, text: str, embeddings: Embeddings, gist: "Gist", *, affinity: int, public: bool
) -> Waking:
    entries: list[Woken] = []
    withheld = 0
    for place, woken in enumerate(stir(character, text, embeddings, gist)):
        if not is_withheld(woken.entry, character, affinity=affinity, public=public):
            entries.append(woken)
        elif place < MOST_WOKEN:
            withheld += 1
    return Waking(entries[:MOST_WOKEN], withheld)


def affinity_needed(entry: Entry, character: Character) -> int:
    return character.secret_threshold if entry.secret_threshold is None else entry.secret_threshold


def is_withheld(entry: Entry, character: Character, *, affinity: int, public: bool) -> bool:
    return entry.is_secret and (public or affinity < affinity_needed(entry, character))


def stir(character: Character, text: str, embeddings: Embeddings, gist: "Gist") -> list[Woken]:
    """All that the line touches, best first, secrets included. For designers' eyes; a game gets `wake`."""
    index = palace_index(character)
    if not index.entries or not text.strip():
        return []
    line = phrase_of(text)
    fired = index.triggers.find(line)
    if gist.small_talk > SURELY_SMALL_TALK and not fired:
        return []
    trigger = np.zeros(len(index.entries), np.float32)
    for rows in fired.values():
        trigger[rows] = TRIGGER_SHARE
    meaning = index.vectors @ embeddings.one(text)
    shared = index.shared_terms({term: 0.5 if len(term) == 1 else 1 for term in search_terms(text)})
    words = WORDS_SHARE * (1 - np.exp(-shared / 2))
    weight = WEIGHT_SHARE * index.weights / 10
    scores = meaning + trigger + words + weight
    floor = max(FLOOR + SMALL_TALK_RISE * gist.small_talk, scores.max() - MARGIN)
    awake = np.flatnonzero((scores >= floor) | (trigger > 0))
    best = awake[np.argsort(-scores[awake], kind="stable")[:SHORTLIST]]
    found = {
        row: Woken(
            index.entries[row],
            *(float(part[row]) for part in (meaning, trigger, words, weight)),
            fired=tuple(dict.fromkeys(t for phrase, t in index.entries[row].phrases.items() if phrase in fired)),
        )
        for row in best.tolist()
    }
    return _heavier_first(found, index)


def _heavier_first(found: dict[int, Woken], index: PalaceIndex) -> list[Woken]:
    """Of two entries on the same subject, the heavier goes ahead whichever is closer to the line's wording."""
    ordered: list[int] = []
    for row, woken in found.items():
        lighter_rivals = (
            place
            for place, other in enumerate(ordered)
            if found[other].entry.weight < woken.entry.weight
            and (set(found[other].fired) & set(woken.fired) or index.vectors[row] @ index.vectors[other] > SAME_SUBJECT)
        )
        ordered.insert(next(lighter_rivals, len(ordered)), row)
    return [found[row] for row in ordered]
