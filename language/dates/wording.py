"""Dates in words that stay true."""

from datetime import date

from language.dates.stretches import Stretch, one_day
from language.words import EN, VOCABULARIES

# Past these lengths in days, a vague stretch is named by its month, then by its year.
_VAGUE_MONTH, _VAGUE_YEAR = 20, 200


def format_date(day: date, language: str) -> str:
    return format_stretch(one_day(day), language)


def format_stretch(stretch: Stretch, language: str, *, yearly: bool = False) -> str:
    """With `yearly`, a day is given without its year, as birthdays are."""
    templates = VOCABULARIES.get(language, EN).table("dates")
    day, form = stretch.first, str(stretch.unit)
    if form == "days":
        length = stretch.last - stretch.first
        day += length / 2
        form = "days" if length.days < _VAGUE_MONTH else "months" if length.days < _VAGUE_YEAR else "years"
    elif form == "day" and yearly:
        form = "birthday"
    words: str = templates[form].format(
        year=day.year,
        month=day.month,
        day=day.day,
        month_name=EN.table("dates")["month_names"][day.month - 1],
        season=templates["seasons"][(day.month - 3) % 12 // 3],
    )
    if stretch.part:
        words = templates["part"].format(date=words, part=stretch.part)
    return words
