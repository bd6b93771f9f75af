"""Where a text names a date, and which."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from itertools import accumulate

from language.dates import chinese, english
from language.dates.numbers import CHINESE_NUMBER, ENGLISH_NUMBER, ENGLISH_ORDINAL, number
from language.dates.stretches import Anchor, Rules, Stretch, Viewpoint
from language.words import aligned

_WORD = re.compile("[a-z]+")
_DIGIT = re.compile("[0-9]")
_GAME_DAY = re.compile(
    rf"第 ?({CHINESE_NUMBER}) ?[天日]"
    rf"|(?<!\ba )(?<!per )(?<!every )(?<!other )(?<![a-z])day #?({ENGLISH_NUMBER})(?![a-z\d])"
    rf"|\b({ENGLISH_ORDINAL}) day\b(?! of\b)"
)
# Days are counted the same from any date.
_ANY_DAY = date(2000, 1, 1)


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    stretch: Stretch


@dataclass(frozen=True)
class Period:
    """`text[start:end]` names the days from `first` to `last`, inclusive."""

    start: int
    end: int
    first: date
    last: date


def find_mentions(text: str, view: Viewpoint) -> list[Mention]:
    """In order and not overlapping. What is beyond the calendar, or not on it, is left out."""
    plain = aligned(text)
    found: list[Mention] = []
    if _DIGIT.search(plain) or not english.CUES.isdisjoint(_WORD.findall(plain)):
        found += _matches(plain, english.RULES, view)
    if chinese.CUE.search(plain):
        found += _whole_words(plain, _matches(plain, chinese.RULES, view))
    mentions: list[Mention] = []
    for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
        if not mentions or mention.start >= mentions[-1].end:
            mentions.append(mention)
    return mentions


def find_periods(text: str, today: date) -> list[Period]:
    """The dates in a question about the past: "on Friday" is the latest Friday."""
    mentions = find_mentions(text, Viewpoint(today))
    return [Period(each.start, each.end, each.stretch.first, each.stretch.last) for each in mentions]


def find_game_days(text: str, today: int | None) -> list[int]:
    """Those named by number and, when today's is known, those counted from it."""
    days = [number(found[found.lastindex or 0]) for found in _GAME_DAY.finditer(aligned(text))]
    if today is not None:
        stretches = (mention.stretch for mention in find_mentions(text, Viewpoint(_ANY_DAY)))
        days += [today + (each.first - _ANY_DAY).days for each in stretches if each.anchor is Anchor.COUNTED]
    return [day for day in dict.fromkeys(days) if day >= 0]


def _matches(plain: str, rules: Rules, view: Viewpoint) -> list[Mention]:
    mentions = []
    for pattern, resolve in rules:
        for found in pattern.finditer(plain):
            with suppress(ValueError, OverflowError):
                if stretch := resolve(found, view):
                    mentions.append(Mention(*found.span(), stretch))
    return mentions


def _whole_words(plain: str, mentions: list[Mention]) -> list[Mention]:
    """There is no 前天 in 以前天天."""
    if not mentions:
        return []
    import rjieba

    starts = {0, *accumulate(map(len, rjieba.cut(plain, False)))}
    # The dictionary has 从今 and 自今 too.
    starts.update(found.end() for found in re.finditer(r"[从自到在于至比]|\D(?=\d)", plain))
    return [mention for mention in mentions if mention.start in starts]
