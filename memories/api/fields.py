from datetime import datetime
from typing import Any

from rest_framework import serializers

# Well inside the calendar, so that a time zone or "a year ago" cannot step off it.
YEARS = range(100, 9900)
MAX_GAME_DAY = 10_000_000


class TimeField(serializers.DateTimeField):
    """ISO 8601. A time without an offset stays so, because it is in the player's time zone and not the server's."""

    def enforce_timezone(self, value: datetime) -> datetime:
        return value

    def to_internal_value(self, value: Any) -> datetime:
        time = super().to_internal_value(value)
        if time.year not in YEARS:
            raise serializers.ValidationError(f"Give a year from {YEARS[0]} to {YEARS[-1]}.")
        return time


class Body(serializers.Serializer):
    """A request body in which null means the same as leaving an optional field out."""

    def to_internal_value(self, data: Any) -> Any:
        if type(data) is dict:
            data = {name: value for name, value in data.items() if value is not None}
        return super().to_internal_value(data)


def game_day() -> serializers.IntegerField:
    return serializers.IntegerField(required=False, min_value=-MAX_GAME_DAY, max_value=MAX_GAME_DAY)


def label() -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=128)
