"""Dates as people say them, in Chinese and English."""

from language.dates.mentions import Mention, Period, find_game_days, find_mentions, find_periods
from language.dates.stretches import Anchor, Stretch, Viewpoint
from language.dates.wording import format_date, format_stretch

__all__ = [
    "Anchor",
    "Mention",
    "Period",
    "Stretch",
    "Viewpoint",
    "find_game_days",
    "find_mentions",
    "find_periods",
    "format_date",
    "format_stretch",
]
