"""What follows a player's line that was not kept: the character's answer to it, and a bare reply to her question."""

from datetime import datetime, timedelta

from django.utils import timezone

from language.questions import questions_in
from language.terms import content_words
from memories.models import Bond, Speaker

# How long the character's answer is waited for, by the server's clock and by the game's.
ANSWER_ARRIVES = timedelta(minutes=10)
ANSWER_SAID = timedelta(minutes=30)
NEXT_LINE_ARRIVES = timedelta(minutes=30)
BARE_REPLY_WORDS = 2

HUSH_FIELDS = ("hushed_at", "hushed_until", "hushed_question", "holds_next_until")


def hush(bond: Bond, at: datetime | None, *, arrived_at: datetime | None = None) -> None:
    """Note that the player's last line, said at this time, is not kept; or, with None, that it is."""
    bond.hushed_at, bond.hushed_question = at, False
    bond.hushed_until = arrived_at + ANSWER_ARRIVES if at and arrived_at else None


def hold_next_line(bond: Bond) -> None:
    bond.holds_next_until = timezone.now() + NEXT_LINE_ARRIVES
    bond.save(update_fields=["holds_next_until"])


def uses_up_hold(bond: Bond) -> bool:
    """For a new line of the player's: whether they asked that it not be kept. The caller saves `HUSH_FIELDS`."""
    until, bond.holds_next_until = bond.holds_next_until, None
    return until is not None and timezone.now() < until


def withholds(bond: Bond, speaker: str, text: str, at: datetime, *, timed: bool, unwanted: bool) -> bool:
    """Whether this next line is to be left out. It moves the bond's hush on; the caller saves `HUSH_FIELDS`."""
    now = timezone.now()
    hushed = bool(bond.hushed_until and now < bond.hushed_until)
    hushed = hushed and not (timed and bond.hushed_at and at - bond.hushed_at > ANSWER_SAID)
    if speaker == Speaker.PLAYER:
        unwanted = unwanted or (hushed and bond.hushed_question and len(content_words(text)) <= BARE_REPLY_WORDS)
        hush(bond, at if unwanted else None, arrived_at=now)
    elif speaker == Speaker.CHARACTER and hushed:
        bond.hushed_question = not bond.paused and bool(questions_in(text))
        return True
    return unwanted
