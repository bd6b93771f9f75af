"""Stretches of the calendar, and the arithmetic that both languages' rules share."""

import re
from calendar import monthrange
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import Enum, auto
from typing import Literal

# "days" is a stretch with vague ends.
Unit = Literal["day", "days", "weekend", "week", "month", "season", "year"]
DAYS_IN = {"day": 1, "week": 7, "weekend": 7, "month": 30, "year": 365}


class Anchor(Enum):
    """How much the words depend on when they were said."""

    # "yesterday": true of game days too.
    COUNTED = auto()
    # "last month".
    RELATIVE = auto()
    # "on Friday", "in May": one particular day, or every such day.
    PARTIAL = auto()
    # "at Christmas": no day that the calendar gives would say it better.
    NAMED = auto()
    # "9 January 2024".
    ABSOLUTE = auto()


@dataclass(frozen=True)
class Stretch:
    first: date
    last: date
    unit: Unit
    anchor: Anchor = Anchor.RELATIVE
    # "night", "早上", and of a month or a year "底", "春节".
    part: str = ""

    def anchored(self, anchor: Anchor) -> "Stretch":
        return replace(self, anchor=anchor)


@dataclass(frozen=True)
class Viewpoint:
    today: date
    # The speaker looks ahead, so that "on Friday" is the coming one.
    ahead: bool = False

    def day(self, offset: int, part: str = "") -> Stretch:
        day = self.today + timedelta(offset)
        return Stretch(day, day, "day", Anchor.COUNTED, part)

    def days(self, first: int, last: int) -> Stretch:
        return Stretch(self.today + timedelta(first), self.today + timedelta(last), "days")

    def shifted(self, unit: str, offset: int) -> Stretch:
        """The day, week, weekend, month or year that is `offset` of them from this one. Weeks start on Monday."""
        if unit == "day":
            return self.day(offset)
        if unit == "year":
            return year(self.today.year + offset)
        if unit == "month":
            return month(self.today.year, self.today.month + offset)
        monday = self.today + timedelta(7 * offset - self.today.weekday())
        if unit == "weekend":
            return Stretch(monday + timedelta(5), monday + timedelta(6), "weekend")
        return Stretch(monday, monday + timedelta(6), "week")

    def roughly(self, unit: str, *offsets: int) -> Stretch:
        """For "a few weeks ago": from the earliest of the offsets to the latest."""
        return Stretch(self.shifted(unit, min(offsets)).first, self.shifted(unit, max(offsets)).last, "days")

    def anniversary(self, years: int) -> Stretch:
        return one_day(self.today.replace(year=self.today.year + years))

    def weekday(self, weekday: int, weeks: int) -> Stretch:
        return one_day(self.today + timedelta(7 * weeks + weekday - self.today.weekday()))

    def nearest(self, nth: Callable[[int], Stretch], direction: int = 0) -> Stretch:
        """Of something that recurs: the last that is over (-1), the next to begin (1), or the one in view (0)."""
        step = direction or (1 if self.ahead else -1)
        # Far enough to reach a 29 February.
        for offset in range(-step, 9 * step, step):
            try:
                found = nth(offset)
            except ValueError:
                continue
            if direction:
                if found.last < self.today if direction < 0 else found.first > self.today:
                    return found
            elif found.last >= self.today if self.ahead else found.first <= self.today:
                return found.anchored(Anchor.PARTIAL)
        raise ValueError("No such date.")

    def yearly(self, in_year: Callable[[int], Stretch], named: int | None, direction: int = 0) -> Stretch:
        if named is not None:
            return in_year(named).anchored(Anchor.ABSOLUTE)
        return self.nearest(lambda offset: in_year(self.today.year + offset), direction)

    def this_season(self, index: int) -> Stretch:
        still_winter = index == 3 and (self.today.month < 3 or not (self.ahead or self.today.month > 8))
        return season(self.today.year - still_winter, index)


Resolver = Callable[[re.Match[str], Viewpoint], Stretch | None]


class Rules(list[tuple[re.Pattern[str], Resolver]]):
    def on(self, pattern: str) -> Callable[[Resolver], Resolver]:
        def register(resolver: Resolver) -> Resolver:
            self.append((re.compile(pattern), resolver))
            return resolver

        return register


def as_holiday(day: Stretch) -> Stretch:
    return day.anchored(Anchor.NAMED) if day.anchor is Anchor.PARTIAL else day


def one_day(day: date) -> Stretch:
    return Stretch(day, day, "day")


def month(in_year: int, number: int) -> Stretch:
    """The number may run past either end of the year."""
    years, index = divmod(number - 1, 12)
    first = date(in_year + years, index + 1, 1)
    return Stretch(first, first.replace(day=monthrange(first.year, first.month)[1]), "month")


def season(in_year: int, index: int) -> Stretch:
    """Northern seasons, from spring. A winter belongs to the year in which it starts."""
    return Stretch(month(in_year, 3 * index + 3).first, month(in_year, 3 * index + 5).last, "season")


def year(number: int) -> Stretch:
    return Stretch(date(number, 1, 1), date(number, 12, 31), "year")


def third(whole: Stretch, index: int) -> Stretch:
    """Its early (0), middle (1) or late (2) part."""
    length = (whole.last - whole.first).days + 1
    first, after = (whole.first + timedelta(length * n // 3) for n in (index, index + 1))
    return replace(whole, first=first, last=max(first, after - timedelta(1)))


def week_of(whole: Stretch, nth: int) -> Stretch:
    """The nth seven days of a month, or with -1 the last seven."""
    first = whole.last - timedelta(6) if nth < 0 else whole.first + timedelta(7 * (nth - 1))
    return replace(whole, first=first, last=first + timedelta(6), unit="week")
