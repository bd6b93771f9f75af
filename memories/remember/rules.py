"""What a new memory does to those already there. These change instances; the caller saves them."""

from collections.abc import Callable
from datetime import datetime

from language.labels import Slot
from language.script import folded
from language.terms import content_words, is_negated
from memories.importance import count_returns
from memories.models import Bond, Memory, Speaker, Turn
from memories.readers.proposals import Proposal
from memories.wording import has_sign

MAJOR_IMPORTANCE = 7
# A character who forgot these would seem careless at any depth.
MAJOR_SLOTS = frozenset({Slot.NAME, Slot.ALLERGY})
# An event ends a fact this important only if they share a topic or the fact's value.
LIFE_CHANGING = 8
# An event is told again if it adds no word to an earlier one of the same day, and has this share of that one's.
SAME_EVENT_SHARE = 0.6


def is_deep_enough(bond: Bond, memory: Memory) -> bool:
    return bond.depth != Bond.Depth.MAJOR or memory.importance >= MAJOR_IMPORTANCE or memory.slot in MAJOR_SLOTS


def only_asks(turn: Turn, proposal: Proposal) -> bool:
    """Asking whether she remembers seeing whales is no evidence that they did."""
    words = turn.text[proposal.span.start : proposal.span.end]
    is_event = proposal.kind == Memory.Kind.EVENT and turn.speaker == Speaker.PLAYER
    return (
        is_event
        and has_sign("reminder", folded(words))
        and not proposal.details
        and has_sign("question", folded(turn.text))
    )


def standing_for(fact: Memory) -> Memory:
    """The fact itself or, if it did not take hold, the one that stood against it."""
    rival = fact.replaced_by or fact.challenges
    return rival if rival and rival.kind == Memory.Kind.FACT else fact


def supersede(old: Memory, new: Memory) -> None:
    """Settle two statements that cannot both hold: the player's own word wins, and then the one said later."""
    if old.status in (Memory.Status.OUTDATED, Memory.Status.SUGGESTED):
        return
    if new.kind == Memory.Kind.EVENT and old.importance >= LIFE_CHANGING and not _is_tied(old, new):
        return
    if new.said_at < old.said_at:
        if new.kind == Memory.Kind.FACT:
            new.status, new.replaced_by = Memory.Status.OUTDATED, old
    elif old.settled and new.origin != Memory.Origin.PLAYER:
        new.status, new.challenges = Memory.Status.SUGGESTED, old
    elif not new.tentative:
        old.status, old.replaced_by = Memory.Status.OUTDATED, new


def _is_tied(fact: Memory, event: Memory) -> bool:
    return not set(fact.topics).isdisjoint(event.topics) or bool(content_words(fact.value) & content_words(event.text))


def reinforce(bond: Bond, memory: Memory, at: datetime) -> None:
    """The player has come back to it."""
    day = at.astimezone(bond.zone).date()
    if day > memory.touched_on:
        memory.touched_on, memory.returns = day, memory.returns + 1
        count_returns(memory)
    if memory.status == Memory.Status.FADED and day >= memory.touched_on:
        memory.status = Memory.Status.ACTIVE


def tells_again(new: Memory, old: Memory, words_of: Callable[[str], set[str]]) -> bool:
    """By words alone, because "mended the door" and "mended the window" are very close in meaning."""
    if (new.about, new.speaker, new.act, new.deed) != (old.about, old.speaker, old.act, old.deed):
        return False
    if new.text == old.text:
        return True
    words, known = words_of(new.text), words_of(old.text)
    return (
        words <= known and len(words) >= SAME_EVENT_SHARE * len(known) and is_negated(new.text) == is_negated(old.text)
    )
