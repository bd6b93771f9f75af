"""Telling a new line from a regenerated, edited or continued one, when the client sends no ids."""

from datetime import datetime
from enum import Enum, auto

from memories.chat.history import History, digest
from memories.models.working import Exchange
from memories.turns import QUIET_GAP

# With no history to go by, a line up to this long that comes twice was said twice: "another one", "再来一个".
SHORT_LINE_BYTES = 24


class Move(Enum):
    NEW = auto()
    # The same line, for another reply.
    AGAIN = auto()
    # Another line in place of the last.
    EDIT = auto()
    # More of the last reply, or the results of the caller's tools.
    GO_ON = auto()


def move_of(history: History, last: Exchange | None, *, turn_id: str, answered: bool, now: datetime) -> Move:
    """`answered` says that the last line is still stored, and was given a whole reply."""
    if last is None or (turn_id and turn_id != last.line_id):
        return Move.NEW
    here = history.position
    same_line = here.line == last.line
    is_prefill = bool(last.prefill) and digest(history.begun) == last.prefill
    if same_line and (history.asks_to_continue or (history.tail and not is_prefill)):
        return Move.GO_ON
    if turn_id:
        return Move.AGAIN
    if here.earlier_line != last.earlier_line:
        return Move.NEW

    # Old turns drop off the front of a history, so it may have shrunk; but it has not grown.
    same_place = here.heard == last.heard and len(history.lines) <= last.lines
    if not same_line:
        # A chat's first line is never taken for an edit: a new chat opens with the same greeting.
        return Move.EDIT if same_place and last.follows else Move.NEW
    if here.earlier_line:
        return Move.AGAIN if same_place or here.earlier_line != here.line else Move.NEW
    if not same_place or (answered and now - last.at > QUIET_GAP):
        return Move.NEW
    if history.is_whole:
        return Move.AGAIN
    said_twice = answered and len(history.line.encode()) <= SHORT_LINE_BYTES
    return Move.NEW if said_twice or now - last.at > QUIET_GAP else Move.AGAIN
