"""Which entries a line wakes, and which of those she keeps to herself."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from characters.models import Character
from characters.models.palace import HEAVIEST
from characters.palace.index import Entry, PalaceIndex, palace_index
from characters.palace.triggers import is_common, phrase_of
from characters.voice import speaks_to_listener
from language.embedder import Embeddings
from language.judge import Gist
from language.labels import Intent
from language.terms import search_terms

MOST_WOKEN = 3
# A score is the likeness of meaning plus these shares of the other signals, each of which runs from 0 to 1.
TRIGGER_SHARE = 0.15
WORDS_SHARE = 0.2
WEIGHT_SHARE = 0.02
# For the closest core entry, when she is asked who she is.
IDENTITY_SHARE = 0.18
# Without a trigger, an entry must reach a floor. A line about her needs less likeness than one about anything else.
FLOOR = 0.28
FLOOR_ABOUT_HER = 0.14
SECRET_FLOOR = 0.35
# What the floor rises by as the line becomes sure to be small talk.
SMALL_TALK_RISE = 0.4
SURELY_SMALL_TALK = 0.9
# Entries this far behind the best stay asleep.
MARGIN = 0.18
SECRET_MARGIN = 0.08
# Entries this alike speak of the same thing, and may disagree about it.
SAME_SUBJECT = 0.52
SHORTLIST = 12

ABOUT_HER = {Intent.IDENTITY, Intent.PERSONAL, Intent.SORE_SPOT, Intent.PROPOSAL}


@dataclass(frozen=True)
class Woken:
    entry: Entry
    # What the score is the sum of: meaning, trigger, words, intent and weight.
    parts: dict[str, float]
    # The entry's triggers that are in the line.
    fired: tuple[str, ...]

    @property
    def score(self) -> float:
        return sum(self.parts.values())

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


def wake(character: Character, text: str, embeddings: Embeddings, gist: Gist, *, affinity: int, public: bool) -> Waking:
    told, withheld = sort_out(stir(character, text, embeddings, gist), character, affinity=affinity, public=public)
    return Waking(told, len(withheld))


def sort_out(
    stirred: list[Woken], character: Character, *, affinity: int, public: bool
) -> tuple[list[Woken], list[Woken]]:
    """What she acts on, and the secrets that would have been among it."""
    told, withheld = [], []
    for place, woken in enumerate(stirred):
        if not woken.entry.is_secret or (not public and affinity >= affinity_needed(woken.entry, character)):
            told.append(woken)
        elif place < MOST_WOKEN:
            withheld.append(woken)
    return told[:MOST_WOKEN], withheld


def affinity_needed(entry: Entry, character: Character) -> int:
    return character.secret_threshold if entry.secret_threshold is None else entry.secret_threshold


def stir(character: Character, text: str, embeddings: Embeddings, gist: Gist) -> list[Woken]:
    """All that the line touches, best first, secrets included. For designers' eyes; a game gets `wake`."""
    index = palace_index(character)
    if not index.entries or not text.strip():
        return []
    fired = index.triggers.find(phrase_of(text))
    if gist.small_talk > SURELY_SMALL_TALK:
        # "Morning" is only a part of the greeting, but a name or a thing still counts.
        fired = {phrase: rows for phrase, rows in fired.items() if not is_common(phrase)}
        if not fired:
            return []
    triggered = np.zeros(len(index.entries), bool)
    for rows in fired.values():
        triggered[rows] = True
    # A lone Chinese character says half as much as a word.
    shared = index.shared_terms({term: 0.5 if len(term) == 1 else 1 for term in search_terms(text)})
    parts = {
        "meaning": index.vectors @ embeddings.one(text),
        "trigger": TRIGGER_SHARE * triggered,
        "words": WORDS_SHARE * (1 - np.exp(-shared / 2)),
        "intent": np.zeros(len(index.entries)),
        "weight": WEIGHT_SHARE * index.weights / HEAVIEST,
    }
    if gist.intent == Intent.IDENTITY and index.open_core:
        closest = np.where(index.is_open_core, parts["meaning"] + parts["trigger"] + parts["words"], -1).argmax()
        parts["intent"][closest] = IDENTITY_SHARE
    scores = np.add.reduce(list(parts.values()))
    awake = np.flatnonzero(triggered | (scores >= _floors(index, scores, text, gist)))
    if len(awake) > SHORTLIST:
        awake = np.sort(awake[np.argpartition(-scores[awake], SHORTLIST)[:SHORTLIST]])
    found = {}
    for row in awake[np.argsort(-scores[awake], kind="stable")].tolist():
        entry = index.entries[row]
        triggers = dict.fromkeys(trigger for phrase, trigger in entry.phrases.items() if phrase in fired)
        found[row] = Woken(entry, {name: float(part[row]) for name, part in parts.items()}, tuple(triggers))
    return _heavier_first(found, index)


def _floors(index: PalaceIndex, scores: np.ndarray, text: str, gist: Gist) -> np.ndarray:
    """The score that each entry needs."""
    rise = SMALL_TALK_RISE * gist.small_talk
    floor = FLOOR_ABOUT_HER if gist.intent in ABOUT_HER or speaks_to_listener(text) else FLOOR
    # Measured from the best open entry, since a secret that she withholds must not leave her with nothing to say.
    for_open = max(floor + rise, scores.max(where=~index.is_secret, initial=0) - MARGIN)
    # A faint likeness to a secret would make her evasive about nothing, unless the line is probing for one.
    for_secret = max((FLOOR if gist.intent == Intent.SORE_SPOT else SECRET_FLOOR) + rise, scores.max() - SECRET_MARGIN)
    return np.where(index.is_secret, for_secret, for_open)


def _heavier_first(found: dict[int, Woken], index: PalaceIndex) -> list[Woken]:
    """Of two entries on the same subject, the heavier goes ahead whichever is closer to the line's wording."""
    ordered: list[int] = []
    for row, woken in found.items():
        lighter_rivals = (
            place
            for place, other in enumerate(ordered)
            if found[other].entry.weight < woken.entry.weight and _same_subject(index, row, other)
        )
        ordered.insert(next(lighter_rivals, len(ordered)), row)
    return [found[row] for row in ordered]


def _same_subject(index: PalaceIndex, one: int, other: int) -> bool:
    share_a_trigger = not index.entries[one].phrases.keys().isdisjoint(index.entries[other].phrases)
    return share_a_trigger or float(index.vectors[one] @ index.vectors[other]) > SAME_SUBJECT
