"""Lines that seek a kind of memory: "what do I do for a living?" shares no word with "is a nurse"."""

import numpy as np

from language.judge.glance import KINDS, Gist
from language.labels import HOSTILE_DEEDS, Act, Deed, Happening, Slot
from memories.recall.loading import ACTS, DEEDS, SLOTS

# The facts that can speak against something that is proposed.
CAUTIONS = (Slot.ALLERGY, Slot.DIET, Slot.FEAR, Slot.CONDITION, Slot.DISLIKE)

# Nearly every memory is an event, so that kind tells nothing.
_OF_ACT: dict[str, str] = {Act.PLAN: Happening.PLAN, Act.PROMISE: Happening.PROMISE, Act.ADVICE: Happening.ADVICE}
_OF_DEED: dict[str, str] = {
    Deed.GIFT: Happening.GIFT,
    Deed.VOW: Happening.PROMISE,
    Deed.TRUST: Happening.SECRET,
    **dict.fromkeys((Deed.HELP, Deed.RESCUE, Deed.CARE), Happening.HELP),
    **dict.fromkeys((*HOSTILE_DEEDS, Deed.SORRY), Happening.QUARREL),
}


def _places(names: tuple[str, ...], kinds: dict[str, str]) -> np.ndarray:
    """In `KINDS`, or past its end. The last is for a memory that has none of these."""
    return np.array([KINDS.index(kinds[name]) if name in kinds else len(KINDS) for name in (*names, "")])


_PLACES = {
    "slot": _places(SLOTS, dict(zip(SLOTS, SLOTS, strict=True))),
    "act": _places(ACTS, _OF_ACT),
    "deed": _places(DEEDS, _OF_DEED),
}
_NO_KIND = np.zeros(1, np.float32)
_IS_CAUTION = np.array([slot in CAUTIONS for slot in (*SLOTS, "")])


def kinds_of(memories: np.ndarray) -> np.ndarray:
    """Three rows, by slot, act and deed, of each memory's place in `KINDS`."""
    return np.array([places[memories[column]] for column, places in _PLACES.items()])


def is_caution(memories: np.ndarray) -> np.ndarray:
    return _IS_CAUTION.take(memories["slot"])


def sought(kinds: np.ndarray, gist: Gist) -> np.ndarray:
    """For each column of `kinds_of`, the chance that the line seeks it."""
    return np.concatenate([gist.kinds, _NO_KIND]).take(kinds).max(axis=0)
