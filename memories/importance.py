"""How much a memory matters to one character, and how it makes her feel."""

from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from math import log2

import numpy as np

from characters.models import Character
from language.embedder import get_embedder
from language.labels import Deed, Emotion, Feeling
from language.terms import content_words
from language.vectors import Vector, Vectors
from memories.models import Memory
from memories.models.memory import MOST_IMPORTANT

FORCE_OF_FEELING = {Feeling.GRIEF: 0.8, Feeling.LOVE: 0.3, Feeling.WORRY: 0.3, Feeling.SAD: 0.3, Feeling.PRIDE: 0.2}
FORCE_OF_DEED = {Deed.RESCUE: 1.0, Deed.BETRAY: 1.0, Deed.HELP: 0.7, Deed.VOW: 0.5, Deed.THREAT: 0.5}
# Similarity to a goal or concern: nothing counts below the first figure, and nothing more above the second.
CONCERN_RANGE = (0.15, 0.45)
CONCERN_SHARED_WORD = 0.15
MOST_FOR_CONCERN = 3.0
MOST_FOR_TEMPERAMENT = 0.7
# How much closer a description must be to one temperament than to the other to count in full.
TEMPERAMENT_MARGIN = 0.15
PER_DOUBLING_OF_RETURNS = 0.7
MOST_FOR_RETURNS = 2.0
# From 8 up a memory never fades. Coming up often lifts only what was notable already that far.
NOTABLE = 7

TENDER = ("爱操心，容易担心别人，敏感又重感情", "a worrier, sensitive and emotional, who fusses over people")
RESERVED = ("沉着冷静，话少，不动声色", "calm, stoic and reserved, of few words")

EMOTION_OF_DEED = {
    Deed.HELP: Emotion.GRATEFUL,
    Deed.GIFT: Emotion.GLAD,
    Deed.CARE: Emotion.WARM,
    Deed.THANKS: Emotion.WARM,
    Deed.LOVE: Emotion.MOVED,
    Deed.TRUST: Emotion.MOVED,
    Deed.VOW: Emotion.MOVED,
    Deed.RESCUE: Emotion.MOVED,
    Deed.SORRY: Emotion.RELIEVED,
    Deed.INSULT: Emotion.HURT,
    Deed.THREAT: Emotion.AFRAID,
    Deed.BETRAY: Emotion.ANGRY,
    Deed.LETDOWN: Emotion.HURT,
}
EMOTION_OF_FEELING = {
    Feeling.JOY: Emotion.GLAD,
    Feeling.PRIDE: Emotion.PROUD,
    Feeling.LOVE: Emotion.WARM,
    Feeling.GRIEF: Emotion.SAD,
} | dict.fromkeys((Feeling.WORRY, Feeling.SAD, Feeling.ANGER, Feeling.SHAME, Feeling.TIRED), Emotion.CONCERNED)
# What an emotion becomes when the memory is close to her heart.
HEIGHTENED = {Emotion.CALM: Emotion.INTERESTED, Emotion.CONCERNED: Emotion.WORRIED, Emotion.GRATEFUL: Emotion.MOVED}
HEIGHTENED_FROM = 1.0


@dataclass(frozen=True)
class Factors:
    """Importance is their sum, rounded and kept within 1-10."""

    consequence: float = 0.0
    force: float = 0.0
    temperament: float = 0.0
    concerns: float = 0.0
    returns: float = 0.0

    @property
    def in_itself(self) -> float:
        return self.consequence + self.force + self.temperament + self.concerns


@dataclass(frozen=True)
class Outlook:
    """What a character cares about."""

    vectors: Vectors
    words: frozenset[str]
    # From -1, reserved, to 1, tender.
    tenderness: float


def outlook_of(character: Character) -> Outlook:
    cares = (*character.goals, *character.concerns)
    return _outlook(cares, f"{character.description} {character.style}".strip())


def weigh(memory: Memory, *, consequence: float, outlook: Outlook, vector: Vector) -> None:
    """Set the importance of a memory, whose words have this vector, for a character with this outlook."""
    force = max(FORCE_OF_FEELING.get(memory.feeling, 0), FORCE_OF_DEED.get(memory.deed, 0))  # type: ignore[call-overload]
    stirring = 1.0 if memory.feeling or memory.deed else 0.4
    closeness = float((outlook.vectors @ vector).max(initial=0))
    if outlook.words and outlook.words & content_words(f"{memory.text} {memory.place}"):
        closeness += CONCERN_SHARED_WORD
    # A concern lifts a small thing far, and a great thing only a little.
    headroom = min((MOST_IMPORTANT - consequence) / 7, 1)
    factors = Factors(
        consequence=consequence,
        force=force,
        temperament=MOST_FOR_TEMPERAMENT * outlook.tenderness * stirring * headroom,
        concerns=float(np.interp(closeness, CONCERN_RANGE, (0, MOST_FOR_CONCERN))) * headroom,
    )
    _apply(memory, factors)


def count_returns(memory: Memory) -> None:
    """Bring importance up to date with `memory.returns`."""
    _apply(memory, Factors(**memory.factors))


def fix_importance(memory: Memory, importance: int) -> None:
    """Take the game's own figure, with nothing added for the character."""
    memory.importance_fixed = True
    _apply(memory, Factors(consequence=importance))


def emotion_of(memory: Memory) -> Emotion:
    emotion = EMOTION_OF_DEED.get(memory.deed) or EMOTION_OF_FEELING.get(memory.feeling, Emotion.CALM)  # type: ignore[call-overload]
    factors = Factors(**memory.factors)
    close = factors.concerns + factors.temperament >= HEIGHTENED_FROM or memory.importance >= 8
    return HEIGHTENED.get(emotion, emotion) if close else emotion


def _apply(memory: Memory, factors: Factors) -> None:
    most = (
        MOST_FOR_RETURNS if round(factors.in_itself) >= NOTABLE else min(MOST_FOR_RETURNS, NOTABLE - factors.in_itself)
    )
    factors = replace(factors, returns=min(PER_DOUBLING_OF_RETURNS * log2(1 + memory.returns), most))
    memory.factors = {name: round(float(part), 2) for name, part in asdict(factors).items()}
    memory.importance = min(max(round(sum(memory.factors.values())), 1), MOST_IMPORTANT)


@lru_cache(maxsize=256)
def _outlook(cares: tuple[str, ...], description: str) -> Outlook:
    embedder = get_embedder()
    tenderness = 0.0
    if description:
        her, *poles = embedder.embed([description, *TENDER, *RESERVED])
        likeness = np.array(poles) @ her
        lean = likeness[: len(TENDER)].max() - likeness[len(TENDER) :].max()
        tenderness = float(np.clip(lean / TEMPERAMENT_MARGIN, -1, 1))
    words = content_words(" ".join(cares)) - content_words("玩家 player")
    return Outlook(embedder.embed(cares), frozenset(word for word in words if len(word) > 1), tenderness)
