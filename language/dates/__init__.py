"""Dates as people say them."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

_DAYS = {"yesterday": -1, "last night": -1, "today": 0, "昨天": -1, "昨晚": -1, "前天": -2, "今天": 0}


@dataclass(frozen=True)
class Period:
    start: int
    end: int
    first: date
    last: date


def find_periods(text: str, today: date) -> list[Period]:
    found = [(m, today + timedelta(_DAYS[m[0].lower()])) for m in re.finditer("|".join(_DAYS), text, re.I)]
    return [Period(*match.span(), day, day) for match, day in found]


def find_game_days(text: str, today: int | None) -> list[int]:
    return [int(a or b) for a, b in re.findall(r"\bday (\d{1,6})\b|第(\d{1,6})天", text)]


def format_date(day: date, language: str) -> str:
    return f"{day.year}年{day.month}月{day.day}日" if language == "zh" else f"{day.day} {day:%B %Y}"
