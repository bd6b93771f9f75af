"""What every format is read into, and the limits on it."""

from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

MEGABYTE = 1024 * 1024
# Both as sent and as unpacked.
LARGEST_FILE = 32 * MEGABYTE
MOST_ENTRIES = 20_000
MOST_CHARACTERS = 500
# Embedding takes the time, and it grows with the text.
MOST_TEXT = 5_000_000
ERRORS_SHOWN = 20


@dataclass
class Record:
    """One entry as the file has it. A field that the file lacks is left out, so that an update leaves it alone."""

    # Such as "Row 7".
    where: str
    values: dict[str, Any]
    # A lorebook's: its id stands for its original text, which the designer may since have rewritten.
    is_lore: bool = False


@dataclass
class Palace:
    """What a file holds for one character."""

    external_id: str = ""
    name: str = ""
    # Fields of the character, from a card.
    persona: dict[str, str] = field(default_factory=dict)
    records: list[Record] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def refusal(*reasons: str) -> ValidationError:
    shown = list(dict.fromkeys(reasons))
    if len(shown) > ERRORS_SHOWN:
        shown[ERRORS_SHOWN:] = [_("…and %(count)d more.") % {"count": len(shown) - ERRORS_SHOWN}]
    return ValidationError({"file": [printable(reason) for reason in shown]})


def too_large() -> ValidationError:
    return refusal(_("The file, or what it unpacks to, is over %(size)d MB.") % {"size": LARGEST_FILE // MEGABYTE})


def check_count(entries: int) -> None:
    if entries > MOST_ENTRIES:
        raise refusal(_("The file has more than %(count)d entries. Split it.") % {"count": MOST_ENTRIES})


def printable(message: str) -> str:
    """Messages quote the file, which may hold anything."""
    return "".join(character if character.isprintable() else " " for character in message)


def listed(names: Any) -> str:
    """The first few, each cut short."""
    shown = [str(name)[:40] for name in dict.fromkeys(names)]
    return printable(", ".join(shown[:12]) + ("…" if len(shown) > 12 else ""))
