"""This turn's prompt text, in the character's language."""

from bisect import bisect_right
from datetime import date
from typing import Any

from language.dates import format_date
from language.labels import Act, Intent
from language.quoting import quoted
from language.terms import search_terms
from memories.models import Bond, Memory
from memories.recall.budget import Section, fit
from memories.recall.cue import Cue
from memories.recall.found import Found
from memories.relationship import Standing
from memories.wording import names_of, wording

# Where each word for a relationship's numbers begins.
LEVELS = (15, 40, 70)
LONGEST_QUOTE = 300
# A match this near puts a painful memory in the prompt, for the sake of tact, and may add the original words.
NEAR_STRENGTH = 0.3


def setting_of(bond: Bond, today: date, tasks: list[str], standing: Standing) -> list[Section]:
    """What does not depend on the line's meaning: the date, the tasks and the relationship."""
    language = bond.character.language
    words = wording(language)["prompt"]
    return [
        Section("", [words["today"].format(date=format_date(today, language))], 1.5),
        Section(tasks[0] if tasks else "", tasks[1:], 0.1),
        Section(words["relationship"].format(**names_of(bond, language)), _standing_lines(standing, words), 2),
    ]


def context_text(
    bond: Bond,
    cue: Cue,
    setting: list[Section],
    *,
    found: list[Found],
    clarify: str | None,
    palace: list[str],
    public: bool,
    budget: int,
) -> str:
    words = wording(bond.character.language)["prompt"]
    said = [item for item in found if item.say]
    known = [i for i in found if not i.say and (not i.is_painful or i.ranked.explanation.strength >= NEAR_STRENGTH)]
    directions = [words["public"]] * public
    if clarify:
        directions.append(words["clarify"].format(question=quoted(clarify)))
    elif cue.gist.intent in (Intent.RECOLLECTION, Intent.VAGUE) and not said:
        directions.append(words["nothing_but" if known else "nothing"])

    def lines(items: list[Found]) -> list[str]:
        return [_memory_line(bond, item, cue, words) for item in items]

    # A grief must not be offered as an answer that the player has not plainly asked for.
    may_answer = cue.is_question and not said and not any(item.is_painful for item in known)
    sections = [
        *setting,
        Section(palace[0] if palace else "", palace[1:], 0.2),
        Section(words["say"], lines(said), 0),
        Section(words["may_answer" if may_answer else "background"], lines(known), 2.5),
        Section("", directions, -2),
    ]
    return fit(sections, budget)


def clarifying_question(bond: Bond, found: list[Found]) -> str | None:
    likeliest = next((i.memory for i in found if not i.is_painful and i.memory.kind == Memory.Kind.EVENT), None)
    if likeliest is None:
        return None
    return wording(bond.character.language)["prompt"]["question"].format(memory=_short(likeliest.text).rstrip("。."))


def _memory_line(bond: Bond, item: Found, cue: Cue, words: dict[str, Any]) -> str:
    memory, best, language = item.memory, item.words, bond.character.language
    day = memory.occurred_on or memory.said_at.astimezone(bond.zone).date()
    when = words["on" if memory.occurred_on else "said_on"].format(date=format_date(day, language))
    notes = [when]
    if memory.day is not None and memory.kind == Memory.Kind.EVENT:
        notes.append(words["game_day"].format(day=memory.day))
    if memory.place and memory.place not in memory.text:
        notes.append(quoted(memory.place))
    if memory.act == Act.PLAN and memory.occurred_on:
        notes.append(words["upcoming" if memory.occurred_on >= cue.at.date() else "passed"])
    flags = {
        "outdated": memory.status == Memory.Status.OUTDATED,
        "hazy": memory.status == Memory.Status.FADED,
        "tentative": memory.tentative,
        "in_doubt": item.in_doubt,
        "painful": item.is_painful,
        "players_own": memory.origin == Memory.Origin.PLAYER,
    }
    notes += [words[flag] for flag, holds in flags.items() if holds]
    notes += filter(None, [words["emotions"].get(memory.emotion)])
    line = words["memory"].format(text=quoted(_short(memory.text)), notes=words["comma"].join(notes))
    if best.text and _adds_detail(item, cue):
        said_on = format_date(best.said_at.astimezone(bond.zone).date(), language)
        line += words["original"].format(date=said_on, text=quoted(_short(best.text)))
    return line


def _adds_detail(item: Found, cue: Cue) -> bool:
    """Whether the original words hold something asked for that the memory's sentence has lost."""
    best = item.words
    if best.text == item.memory.text:
        return False
    if item.say and best.telling != item.memory.text:
        return True
    if not cue.is_question or item.ranked.explanation.strength < NEAR_STRENGTH:
        return False
    reworded = set(best.text.split()).difference(item.memory.text.split())
    asked = cue.terms.words.intersection(search_terms(" ".join(reworded)))
    return bool(asked) and not asked.issubset(search_terms(item.memory.text))


def _standing_lines(standing: Standing, words: dict[str, Any]) -> list[str]:
    numbers = (
        words[name][bisect_right(LEVELS, getattr(standing, name))] for name in ("familiarity", "trust", "affinity")
    )
    quarrels = [words["conflict"].format(text=quoted(_short(c.text))) for c in standing.conflicts if not c.resolved]
    return [words["levels"].format(*numbers), *reversed(quarrels)]


def _short(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "…"
