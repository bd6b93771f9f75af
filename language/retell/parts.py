"""What the stages of retelling hand to each other.

Each language first makes whole first-person statements of the words, and only then changes the person. On the way,
what must come through untouched travels as one private-use character.
"""

import re
from dataclasses import dataclass, field

from language.labels import Act, Deed, Slot
from language.words import Vocabulary

DATE = "\ue000-\ue3ff"
QUOTE = "\ue400-\ue7ff"
SPEAKER, LISTENER = "\ue800", "\ue801"
# The speaker as a subject that goes unsaid, as before "left" in "I ate and left".
UNSAID = "\ue802"
# Where reported words begin.
REPORTED = "\ue803"
RESERVED = re.compile("[\ue000-\ue8ff]")


@dataclass(frozen=True)
class Voice:
    """How the words were meant."""

    act: Act
    deed: Deed | None = None
    slot: Slot | None = None

    @property
    def lasting(self) -> bool:
        return self.act in (Act.FACT, Act.FIX)

    @property
    def promises(self) -> bool:
        return self.act is Act.PROMISE or self.deed is Deed.VOW


@dataclass(frozen=True)
class Piece:
    """A clause, without its closing punctuation."""

    text: str
    # In brackets or stars: done, not said.
    action: bool = False
    asks: bool = False


class Rewrites:
    """A language's patterns and their replacements, by occasion."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._rules = {
            occasion: [(re.compile(pattern, re.IGNORECASE), result) for pattern, result in rules]
            for occasion, rules in vocabulary.table("rewrites").items()
        }

    def every(self, text: str) -> str:
        """By the rules that always apply."""
        for pattern, result in self._rules["always"]:
            text = pattern.sub(result, text)
        return text.strip()

    def first(self, text: str, occasion: str | None) -> str | None:
        """By the first of the occasion's rules that fits, if any does."""
        for pattern, result in self._rules.get(occasion or "", ()):
            if pattern.search(text):
                return pattern.sub(result, text).strip()
        return None


@dataclass
class Shelf:
    """Holds the words that private-use characters stand for."""

    _words: dict[int, str] = field(default_factory=dict)

    def put(self, words: str, kind: str) -> str:
        token = chr(ord(kind[0]) + len(self._words))
        self._words[ord(token)] = words
        return token

    def restore(self, text: str, kind: str) -> str:
        return re.sub(f"[{kind}]", lambda token: self._words[ord(token[0])], text)
