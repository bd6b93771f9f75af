"""The sentence for a taste or a habit that has shown on several days."""

import re
from collections.abc import Iterable, Sequence
from datetime import date

from language.labels import Slot
from memories.summaries.tellings import Telling

SEPARATE_DAYS = 3
# A longer run of words would not read as the object of "complains about".
_SHORT_TOPIC = re.compile(r"[^\x00-\x7f]{1,6}|[A-Za-z]+")
_ASPECT = "了"


def subject_for(telling: Telling, slot: str) -> frozenset[str]:
    """What every other telling must be about too, for this one to speak for them."""
    return telling.topic[1] if _is_mood(telling, slot) else telling.subject


def _is_mood(telling: Telling, slot: str) -> bool:
    """A mood about something that can be named, such as "traffic again, so annoying"."""
    named = _SHORT_TOPIC.fullmatch(telling.topic[0]) is not None
    return named and slot != Slot.HABIT and not telling.has("likes", "dislikes")


def spokesman(told: Sequence[tuple[date, Telling]], slot: str) -> Telling | None:
    """The plainest telling that enough days bear out."""
    for telling in plainest_first((telling for _, telling in told), slot):
        subject = subject_for(telling, slot)
        if subject and len({day for day, other in told if subject <= other.subject}) >= SEPARATE_DAYS:
            return telling
    return None


def plainest_first(tellings: Iterable[Telling], slot: str) -> list[Telling]:
    return sorted(tellings, key=lambda t: (not t.has("likes", "dislikes"), len(subject_for(t, slot)), len(t.bare)))


def word_recurring(telling: Telling, slot: str, wording: dict[str, str]) -> str:
    player, topic = telling.names.player, telling.topic[0]
    if slot != Slot.HABIT and telling.has("likes", "dislikes"):
        return telling.bare
    if _is_mood(telling, slot):
        return wording[slot].format(player=player, subject=topic)
    if telling.clause and not telling.has("reporting"):
        return wording["space"].join([player, *_often(telling, telling.clause, wording["often"])])
    return wording["recurring"].format(telling=telling.bare)


def _often(telling: Telling, clause: str, often: str) -> list[str]:
    if not telling.words.wording["space"]:
        import rjieba

        # A habit is not a finished action.
        return [often, *(word for word in rjieba.cut(clause) if word != _ASPECT)]
    company = telling.words.patterns["company"].match(clause)
    shared, (verb, *rest) = ([company[0]], clause[company.end() :].split()) if company else ([], clause.split())
    is_auxiliary = telling.words.finder("auxiliaries").fullmatch(verb)
    return [*shared, *([verb, often] if is_auxiliary else [often, verb]), *rest]
