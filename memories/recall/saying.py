"""Whether to say each memory that was found, keep quiet, or ask which is meant."""

from datetime import timedelta

from language.labels import Intent
from language.terms import search_terms
from memories.models import Memory, Speaker
from memories.recall.cue import Cue
from memories.recall.found import Found

# The fit that a memory needs to be said: when the player asks, and when the character would bring it up herself.
SAY_WHEN_ASKED = 0.32
SAY_UNASKED = 0.35
SAY_PAINFUL = 0.5
CLOSE_STRENGTH = 0.6
# The strength that settles a vague line. "The other day" alone gives some, as a date and as words.
SETTLES_VAGUE, SETTLES_SURELY_VAGUE = 0.45, 0.75
SURELY_VAGUE = 0.8
MOST_SAID_UNASKED = 2
SAME_TELLING = timedelta(days=1)
JUST_MENTIONED = timedelta(hours=6)


def is_vague(found: list[Found], cue: Cue) -> bool:
    """It sounds like "that thing the other day", and nothing else in it settles which."""
    settles = SETTLES_SURELY_VAGUE if cue.gist.intents[Intent.VAGUE] >= SURELY_VAGUE else SETTLES_VAGUE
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
            item.say = item.say or (match.fit >= SAY_WHEN_ASKED and not _is_only_alike(item, cue))
        elif match.fit >= SAY_UNASKED and not _just_mentioned(item.memory, cue):
            item.say = item.say or sum(other.say for other in found) < MOST_SAID_UNASKED
    if cue.is_question and cue.asks_present:
        _keep_latest([item for item in found if item.say and not item.ranked.bears_on_moment])


def _keep_latest(said: list[Found]) -> None:
    """The reader misses some changes. Of two answers to "what do I do now?", the older is then the wrong one."""
    for item in said:
        item.say = all(other.memory.said_at - item.memory.said_at < SAME_TELLING for other in said)


def _is_only_alike(item: Found, cue: Cue) -> bool:
    """One outing is much like another, but "remember the aurora?" must not be answered with a mountain."""
    if not cue.asks_whether or cue.follows or item.memory.slot or cue.periods:
        return False
    shares_word = not cue.terms.words.isdisjoint(search_terms(f"{item.words.text} {item.memory.text}"))
    return not shares_word and item.ranked.explanation.strength < CLOSE_STRENGTH


def _asks_directly(item: Found, cue: Cue) -> bool:
    return cue.gist.intent == Intent.RECOLLECTION or item.ranked.explanation.strength >= CLOSE_STRENGTH


def _just_mentioned(memory: Memory, cue: Cue) -> bool:
    mentioned = memory.mentioned_at or (memory.said_at if memory.speaker == Speaker.CHARACTER else None)
    return mentioned is not None and abs(cue.at - mentioned) < JUST_MENTIONED
