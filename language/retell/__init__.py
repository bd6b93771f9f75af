"""A speaker's words as a short third-person sentence."""

import re
from dataclasses import dataclass
from datetime import date

from language.dates import find_periods
from language.labels import Act, Deed, Slot
from language.script import language_of


@dataclass(frozen=True)
class Retold:
    text: str
    occurred_on: date | None
    day: int | None
    place: str = ""
    people: tuple[str, ...] = ()
    used_question: bool = False


def player_name(name: str, language: str) -> str:
    return name or {"zh": "玩家", "en": "the player"}[language]


def subject_of(text: str) -> str:
    found = re.match(r"(?i)my (\w+)|我(室友|表哥|妈|爸|朋友)", text)
    return found[1] or found[2] if found else ""


def retell(
    text: str,
    *,
    speaker: str,
    listener: str,
    said_on: date,
    day: int | None,
    act: Act,
    deed: Deed | None = None,
    slot: Slot | None = None,
    question: str = "",
    narrated: bool = False,
) -> Retold:
    when = next((period.first for period in find_periods(text, said_on)), said_on)
    text = re.sub(r"(?i)我|\b(?:i|me|my)\b", lambda _: speaker, text)
    text = re.sub(r"(?i)你|\byou\b", lambda _: listener, text)
    if speaker not in text:
        text = speaker + ("说" if language_of(text) == "zh" else " said ") + text
    return Retold(text, when, None if day is None else day + (when - said_on).days)


def is_third_person(text: str) -> bool:
    return not re.search(r"(?i)[我你]|\b(?:i|me|my|you)\b", text)


def pin_dates(text: str, *, said_on: date, act: Act, slot: Slot | None = None) -> str:
    return text
