"""The days on which Chinese festivals fall."""

from datetime import date, timedelta

from language.dates.stretches import Stretch
from language.words import ZH

_FIXED: dict[str, list[int]] = ZH.table("holidays")
_MOVING: dict[str, tuple[str, int, int]] = ZH.table("festivals")
_CALENDAR = {name: dict(enumerate(days.split(), 2000)) for name, days in ZH.table("calendar").items()}

NAMES = frozenset({*_FIXED, *_MOVING})


def festival(name: str, year: int) -> Stretch:
    """As a named part of its year, since 国庆 means the days off as much as 1 October."""
    if name in _FIXED:
        day = date(year, *_FIXED[name])
        return Stretch(day, day, "year", part=name)
    counted_from, first, last = _MOVING[name]
    if year not in _CALENDAR[counted_from]:
        raise ValueError("The calendar does not reach that year.")
    day = date(year, *divmod(int(_CALENDAR[counted_from][year]), 100))
    return Stretch(day + timedelta(first), day + timedelta(last), "year", part=name)
