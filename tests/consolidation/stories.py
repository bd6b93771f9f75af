"""Lines whose reading is given, so that these stories turn on consolidation and not on a reader's judgement."""

import uuid
from dataclasses import replace
from datetime import datetime

from language.labels import Act
from memories.bonds import locked
from memories.models import Memory
from memories.readers.proposals import Proposal, Reading, Span
from memories.remember.reading import read_turns
from memories.remember.writer import write
from memories.turns import NewTurn, post_turns
from tests.play import on_day


def tell(play, text, telling, *, deed=None, on=None, speaker="player", **judged):
    """Say a line on `play.today`, have it read as one memory, and return the turn's id."""
    name, at = uuid.uuid4().hex[:12], datetime.fromisoformat(on_day(play.today))
    bond = post_turns(play.bond, [NewTurn(speaker, text, id=name, at=at)])
    result = read_turns(bond, [bond.turns.get(external_id=name)], use_llm=False)
    judged = {"kind": "event", "about": speaker, "act": Act.EVENT, "importance": 2} | judged
    proposal = Proposal(span=Span(0, len(text), telling, on or at.date()), **judged)
    with locked(bond):
        write(bond, replace(result, readings=[Reading((proposal,), deed)]))
    return name


def tell_daily(play, lines, **judged):
    """One (text, telling) a day, from tomorrow."""
    turns = []
    for text, telling in lines:
        play.today += 1
        turns.append(tell(play, text, telling, **judged))
    return turns


def statuses(play, turn):
    return [memory["status"] for memory in play.from_turn(turn)]


def texts(play, form):
    return list(play.bond.memories.filter(form=form).values_list("text", flat=True))


def merged(play):
    return texts(play, Memory.Form.MERGED)


def promoted(play):
    return texts(play, Memory.Form.PROMOTED)


LUNCH = ("I had dumplings for lunch.", "The player had dumplings for lunch.")
REPAIRS = [
    ("I fixed the lighthouse door for you.", "The player fixed the lighthouse door for Wren."),
    ("I repaired your lighthouse window.", "The player repaired Wren's lighthouse window."),
    ("I mended the lighthouse stairs for you.", "The player mended the lighthouse stairs for Wren."),
]
