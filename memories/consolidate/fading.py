"""The forgetting curve, and what is exempt from it. Time here is days of play, never days on the calendar."""

from dataclasses import dataclass
from enum import Enum, auto
from math import inf, log2

from language.labels import Act, Deed
from memories.models import Bond, Memory

# Days of play until a memory that is never returned to fades, by importance. Anything greater never fades.
LIFESPANS = {1: 12, 2: 13, 3: 14, 4: 30, 5: 50, 6: 80, 7: 150}
# Each doubling of the days on which the player came back to a memory adds this share to its lifespan.
GAIN_PER_DOUBLING = 0.5
DEPTH_SCALE = {Bond.Depth.MAJOR: 0.5, Bond.Depth.NORMAL: 1.0, Bond.Depth.DEEP: 4.0}
# The strength that is left at the end of a lifespan.
FADES_AT = 0.25
# Days of play from fading to being erased.
FADED_DAYS = 180
# Below this, a promise is a turn of phrase: "be right back".
LEAST_PROMISE_IMPORTANCE = 3


class Stage(Enum):
    ACTIVE = auto()
    FADED = auto()
    FORGOTTEN = auto()


@dataclass(frozen=True)
class Curve:
    """How one bond forgets: the game's pace and the player's depth."""

    pace: float = 1.0
    depth: str = Bond.Depth.NORMAL

    def lifespan(self, importance: int, returns: int = 0) -> float:
        reinforcement = 1 + GAIN_PER_DOUBLING * log2(1 + returns)
        return LIFESPANS.get(importance, inf) * reinforcement * self._scale

    def strength(self, age: float, importance: int, returns: int = 0) -> float:
        return FADES_AT ** (age / self.lifespan(importance, returns))

    def erased_after(self, importance: int, returns: int = 0) -> float:
        # Erasing cannot be undone, so a fast pace or a shallow depth does not bring it closer.
        return self.lifespan(importance, returns) + FADED_DAYS * max(self._scale, 1)

    def stage(self, age: float, importance: int, returns: int = 0) -> Stage:
        if self.strength(age, importance, returns) > FADES_AT:
            return Stage.ACTIVE
        return Stage.FADED if age < self.erased_after(importance, returns) else Stage.FORGOTTEN

    @property
    def _scale(self) -> float:
        return DEPTH_SCALE[Bond.Depth(self.depth)] / self.pace


def is_protected(memory: Memory, *, is_landmark: bool) -> bool:
    """`is_landmark`: it tells of a milestone, or of a conflict that has not been made up."""
    return (
        memory.settled
        or memory.weight not in LIFESPANS
        or (memory.kind == Memory.Kind.FACT and not memory.tentative)
        or is_landmark
        or is_open_promise(memory)
    )


def is_open_promise(memory: Memory) -> bool:
    promised = memory.act == Act.PROMISE or memory.deed == Deed.VOW
    return promised and not memory.concluded and memory.importance >= LEAST_PROMISE_IMPORTANCE
