"""Reading a SillyTavern chat log: JSON Lines, with a message on each line that has `mes`."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from django.core.exceptions import ValidationError

from memories.api.fields import YEARS

LARGEST_LOG = 256 * 1024 * 1024
# An epoch number below this counts seconds: as milliseconds it would fall before 1974.
SECONDS_BELOW = 10**11

_STAMP = re.compile(r"(\d{4})-(\d\d?)-(\d\d?) ?@(\d\d?)h ?(\d\d?)m ?(\d\d?)s(?: ?(\d{1,3})ms)?")
_SPACE = re.compile(r"[\s\ufeff]*")
_FLAGS = {"true": True, "1": True, "false": False, "0": False, "none": False, "": False}


@dataclass(frozen=True)
class Version:
    text: str
    # None if the log gives no time. Without an offset, it is the player's local time.
    at: datetime | None


@dataclass(frozen=True)
class LogMessage(Version):
    name: str
    is_user: bool
    # Hidden from the model, or SillyTavern's own notice.
    is_system: bool
    is_narration: bool
    swipes: tuple[Version, ...]


def read_log(data: bytes) -> list[LogMessage]:
    if len(data) > LARGEST_LOG:
        raise _refusal(f"The file is over the limit of {LARGEST_LOG // 2**20} MB.")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise _refusal("The file is not text in UTF-8. Export the chat again as JSONL, or save it as UTF-8.") from None
    messages = []
    for number, record in _records(text):
        try:
            if isinstance(record, dict) and "mes" in record:
                messages.append(_message(record))
        except ValueError as error:
            raise _refusal(f"Line {number}: {error}") from None
    if not messages:
        raise _refusal('No line has a "mes" field. In SillyTavern, choose "Export JSONL chat file".')
    return messages


def _records(text: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value with its line number. A list counts as its items, as SillyTavern's own API returns a chat."""
    decoder, number, start, end = json.JSONDecoder(strict=False), 1, 0, 0
    while (position := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        number, start = number + text.count("\n", start, position), position
        try:
            value, end = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            raise _refusal(f"Line {number} is not whole JSON: {getattr(error, 'msg', 'too large')}.") from None
        for record in value if isinstance(value, list) else [value]:
            yield number, record


def _message(record: dict[str, Any]) -> LogMessage:
    extra, at = record.get("extra"), _time(record.get("send_date"))
    return LogMessage(
        text=_text(record["mes"]),
        at=at,
        name=str(record.get("name") or "").strip(),
        is_user=_flag(record, "is_user"),
        is_system=_flag(record, "is_system"),
        is_narration=isinstance(extra, dict) and extra.get("type") == "narrator",
        swipes=tuple(_swipes(record, at)),
    )


def _swipes(record: dict[str, Any], at: datetime | None) -> Iterator[Version]:
    texts, details = (value if isinstance(value := record.get(name), list) else [] for name in ("swipes", "swipe_info"))
    for number, text in enumerate(texts):
        detail = details[number] if number < len(details) and isinstance(details[number], dict) else {}
        # These only help to find a reply that was imported before, so a damaged one is no reason to stop.
        with suppress(ValueError):
            yield Version(_text(text), _time(detail.get("send_date")) or at)


def _text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise ValueError('"mes" must be text.')
    # A reply that was stopped may end in half of a character.
    return str("" if value is None else value).encode(errors="ignore").decode().replace("\0", "").strip()


def _flag(record: dict[str, Any], name: str) -> bool:
    if (flag := _FLAGS.get(str(record.get(name)).strip().lower())) is None:
        raise ValueError(f'"{name}" must be true or false.')
    return flag


def _time(value: Any) -> datetime | None:
    written = " ".join(str(value or "").split())
    if not written:
        return None
    with suppress(ValueError, OverflowError, OSError):
        if (time := _parsed(written)).year in YEARS:
            return time
    raise ValueError(f'"send_date" is {written[:40]!r}. Write it as in 2024-07-12T13:31:00.')


def _parsed(written: str) -> datetime:
    if re.fullmatch(r"\d{9,}(?:\.\d*)?", written):
        number = float(written)
        return datetime.fromtimestamp(number if number < SECONDS_BELOW else number / 1000, UTC)
    if stamp := _STAMP.fullmatch(written):
        year, month, day, hour, minute, second, milliseconds = map(int, stamp.groups("0"))
        return datetime(year, month, day, hour, minute, second, milliseconds * 1000)
    if written[0].isalpha():
        return datetime.strptime(written.replace(" ", ""), "%B%d,%Y%I:%M%p")
    time = datetime.fromisoformat(written)
    return time.astimezone(UTC) if time.tzinfo else time


def _refusal(reason: str) -> ValidationError:
    return ValidationError({"file": reason})
