"""What a reader is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import Literal

from language.labels import Act, Deed, Emotion, Feeling, Slot, Topic
from language.questions import questions_in


@dataclass(frozen=True)
class Cast:
    # Empty when the game has not named the player.
    player: str
    character: str
    # The character's language.
    language: str
    description: str = ""
    style: str = ""
    goals: tuple[str, ...] = ()
    concerns: tuple[str, ...] = ()


@dataclass(frozen=True)
class Line:
    # "player", "character" or "narrator".
    speaker: str
    text: str
    # In the player's time zone.
    at: datetime
    conversation: int = 0
    day: int | None = None
    place: str = ""

    @cached_property
    def asked(self) -> str:
        return questions_in(self.text)

    def pieces(self, proposals: Sequence["Proposal"]) -> list[str]:
        """The texts that stand for it, and get vectors: those that are kept or ask. Failing both, all of it."""
        spans = [span for proposal in proposals for span in (proposal.span, *proposal.details)]
        texts = [*(self.text[span.start : span.end] for span in spans), self.asked]
        return [text for text in texts if text] or [self.text]


@dataclass(frozen=True)
class KnownFact:
    text: str
    about: str
    slot: Slot | None
    value: str
    # The words that it was last told in.
    words: str


@dataclass(frozen=True)
class Passage:
    cast: Cast
    lines: list[Line]
    # The few lines just before, already read: context only.
    earlier: list[Line] = field(default_factory=list)
    # Proposals name these by their place in the list. Each fact proposed takes the next number, in order.
    facts: list[KnownFact] = field(default_factory=list)


@dataclass(frozen=True)
class Span:
    """`line.text[start:end]`, and the same retold in the third person."""

    start: int
    end: int
    telling: str
    occurred_on: date | None = None
    day: int | None = None


@dataclass(frozen=True)
class Proposal:
    """One memory. Its spans overlap no other proposal's, so that each can be erased alone."""

    kind: Literal["event", "fact"]
    # The memory's text is this span's telling.
    span: Span
    # "player", "character", or another person's name.
    about: str
    act: Act
    # 1-10, before the character's own concerns are counted.
    importance: float
    # Other sentences of the line that add to it.
    details: tuple[Span, ...] = ()
    feeling: Feeling | None = None
    topics: tuple[Topic, ...] = ()
    # Left out, it follows from the feeling, the deed and the character.
    emotion: Emotion | None = None
    place: str = ""
    people: tuple[str, ...] = ()
    slot: Slot | None = None
    value: str = ""
    tentative: bool = False
    # The telling draws on the line before.
    answers_question: bool = False
    # Numbers of the facts that no longer hold. An event may end a fact too.
    replaces: tuple[int, ...] = ()
    # The number of the fact that this says again.
    repeats: int | None = None


@dataclass(frozen=True)
class Reading:
    """What one line comes to."""

    proposals: tuple[Proposal, ...] = ()
    # What the player's line does to the character, or what the narrator says that the player did to her.
    deed: Deed | None = None
    # The player asks that what they just said not be kept: this line, and if it tells nothing, their line before.
    forget: Literal["this", "previous"] | None = None
    # The line mends a slip in the speaker's line before; its proposals stand in for that line's.
    mends_slip: bool = False
