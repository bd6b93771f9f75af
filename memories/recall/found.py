"""The words of the few memories that were ranked best, and whether each may be said."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from characters.sql import Query, array_of
from language.labels import Feeling, Intent, Topic
from memories.models import Memory, Speaker
from memories.present import MemoryOut, fields_of
from memories.recall.cue import Cue
from memories.recall.ranking import Explanation, Ranked

# The fit that a memory needs to be said: when the player asks, and when the character would bring it up herself.
SAY_WHEN_ASKED = 0.3
SAY_UNASKED = 0.35
SAY_PAINFUL = 0.5
CLOSE_STRENGTH = 0.45
# The strength that settles a vague line. "The other day" alone gives some, as a date and as words.
SETTLES_VAGUE, SURELY_VAGUE, MORE_IF_SURELY_VAGUE = 0.45, 0.8, 0.3
MOST_SAID_UNASKED = 2
GRAVE_IMPORTANCE = 6
JUST_MENTIONED = timedelta(hours=6)

# One round trip, by primary keys.
_FOUND = Query(
    """select {columns}, exists (select from memories_memory s where s.challenges_id = m.id),
              e.id, e.said_at, e.text, e.telling
       from memories_excerpt e join memories_memory m on m.id = e.memory_id where e.id = any(%(keys)s::int8[])""",
    skip=(
        *("bond", "language", "form", "deed", "replaced_by", "challenges", "factors", "importance_fixed"),
        *("concluded", "touched_on", "returns", "revision"),
    ),
    m=Memory,
)


class Words(NamedTuple):
    said_at: datetime
    text: str
    telling: str


@dataclass
class Recalled(MemoryOut):
    score: float
    mention: Literal["say", "background"]
    # Only when asked for.
    explain: Explanation | None


@dataclass
class Found:
    ranked: Ranked
    memory: Memory
    # Of the excerpt that matches best.
    words: Words
    # The player has since said otherwise, and has not yet settled which holds.
    in_doubt: bool
    say: bool = False

    @property
    def is_painful(self) -> bool:
        memory = self.memory
        grave = not {Topic.DEATH, Topic.MENTAL}.isdisjoint(memory.topics)
        hurts = memory.feeling in (Feeling.SAD, Feeling.SHAME) or memory.importance >= GRAVE_IMPORTANCE
        return memory.feeling == Feeling.GRIEF or (grave and hurts)

    def shown(self, *, explain: bool) -> Recalled:
        return Recalled(
            **fields_of(self.memory, self.ranked.sources),
            score=self.ranked.score,
            mention="say" if self.say else "background",
            explain=self.ranked.explanation if explain else None,
        )


def fetch(ranked: list[Ranked]) -> list[Found]:
    """Words always come from the database, so what was erased a moment ago is simply not there."""
    if not ranked:
        return []
    stored = {
        (memory.pk, excerpt): (memory, Words(*words), in_doubt)
        for memory, in_doubt, excerpt, *words in _FOUND.all(keys=array_of(item.excerpt for item in ranked))
    }
    return [Found(item, *row) for item in ranked if (row := stored.get((item.key, item.excerpt)))]


def is_vague(found: list[Found], cue: Cue) -> bool:
    """It sounds like "that thing the other day", and nothing else in it settles which."""
    settles = SETTLES_VAGUE + (cue.gist.intents[Intent.VAGUE] >= SURELY_VAGUE) * MORE_IF_SURELY_VAGUE
    unsettled = all(item.ranked.explanation.strength < settles for item in found)
    return cue.gist.intent == Intent.VAGUE and not cue.follows and unsettled


def choose_what_to_say(found: list[Found], cue: Cue) -> None:
    for item in found:
        item.say = item.ranked.bears_on_moment and not item.is_painful and not _just_mentioned(item.memory, cue)
    if cue.gist.intent == Intent.SMALL_TALK or is_vague(found, cue):
        return
    echo = {turn.external_id for turn in cue.own_turns if turn.text == cue.text}
    for item in (item for item in found if not echo.issuperset(item.ranked.sources)):
        match = item.ranked.explanation
        if item.is_painful:
            item.say = cue.is_question and match.fit >= SAY_PAINFUL and _asks_directly(item, cue)
        elif cue.is_question:
            item.say = item.say or match.fit >= SAY_WHEN_ASKED
        elif match.fit >= SAY_UNASKED and not _just_mentioned(item.memory, cue):
            item.say = item.say or sum(other.say for other in found) < MOST_SAID_UNASKED


def _asks_directly(item: Found, cue: Cue) -> bool:
    return cue.gist.intent == Intent.RECOLLECTION or item.ranked.explanation.strength >= CLOSE_STRENGTH


def _just_mentioned(memory: Memory, cue: Cue) -> bool:
    mentioned = memory.mentioned_at or (memory.said_at if memory.speaker == Speaker.CHARACTER else None)
    return mentioned is not None and abs(cue.at - mentioned) < JUST_MENTIONED
