"""Decide which parts of a judged line are worth keeping, and as what."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from language.judge.heads import Standing
from language.judge.lines import Judged, Verdict
from language.labels import Act, Deed
from language.retell import subject_of
from language.terms import search_terms
from memories.readers.builtin.pieces import HAPPENINGS, STATING, Piece, is_note, other_pieces, stated_pieces

# A fact below this is tentative.
FIRM_FACT = 0.6
# How likely it must be that words tell something, by how many search terms they hold: few words can hide little.
TELLS = ((2, 6), (0.4, 0.02))
QUESTION_TELLS = 0.45
SURELY_IDLE = 0.9
PLAINLY_TELLS, PLAIN_TERMS = 0.6, 3
# A long turn gets an event for every so many sentences that tell something.
SENTENCES_AN_EVENT = 6
SECOND_EVENT_IMPORTANCE = 7
FACT_IMPORTANCE = (4.0, 6.0)

# From the character these are good manners, not news.
COURTESIES = (Deed.THANKS, Deed.CARE)


@dataclass
class Draft:
    kind: Literal["event", "fact"]
    piece: Piece
    importance: float
    details: list[Piece] = field(default_factory=list)

    @property
    def act(self) -> Act:
        return Act.FACT if self.kind == "fact" else self.piece.act

    @property
    def tentative(self) -> bool:
        said = self.piece.statement
        return bool(self.kind == "fact" and said and (said.standing is Standing.UNSURE or said.confidence < FIRM_FACT))


def draft(line: Judged, *, by_player: bool) -> list[Draft]:
    """In the order of the text."""
    remark = line.is_remark
    stated = stated_pieces(line, by_player=by_player)
    rest = other_pieces(line, stated)
    deed = line.whole.deed if remark and by_player else None
    if remark and not stated and rest:
        rest = _as_one_remark(line, rest, by_player=by_player)
    if not by_player:
        rest = [piece for piece in rest if not _is_courtesy(piece.verdict)]
    facts = [piece for piece in stated if _is_fact(line.text, piece, by_player=by_player)]
    rest += [piece for piece in stated if piece not in facts]
    if facts:
        happenings = [piece for piece in rest if deed or _happens(piece, line.whole if remark else None)]
    else:
        happenings = [piece for piece in rest if _has_content(line.text, piece)]
    drafts = [Draft("fact", piece, max(piece.verdict.importance, FACT_IMPORTANCE[0])) for piece in facts]
    drafts += events(line.text, happenings)
    if remark and drafts and stated:
        _share_importance(drafts, line.whole)
    add_details(drafts, [piece for piece in rest if _has_content(line.text, piece)])
    return sorted(drafts, key=lambda made: made.piece.start)


def _as_one_remark(line: Judged, pieces: list[Piece], *, by_player: bool) -> list[Piece]:
    """The verdict on a short line as a whole is surer than those on its parts."""
    whole = line.whole
    if not _has_content(line.text, Piece(0, len(line.text), whole)):
        if len(pieces) == 1 or whole.chance(Act.JOKE) >= 0.5:
            return []
        return [piece for piece in pieces if whole.chance(Act.CHAT) < SURELY_IDLE or _plainly_tells(line.text, piece)]
    if len(pieces) > 1 and not by_player and _is_courtesy(whole):
        return pieces
    best = max(pieces, key=lambda piece: _worth(line.text, piece))
    as_whole = replace(best, verdict=whole)
    if _plainly_tells(line.text, best) and not _has_content(line.text, as_whole):
        return pieces
    return [as_whole if piece is best else piece for piece in pieces]


def _plainly_tells(text: str, piece: Piece) -> bool:
    """Thanks and greetings can make the line around it sound like small talk."""
    return piece.tells >= PLAINLY_TELLS and _terms(text, piece) >= PLAIN_TERMS


def events(text: str, pieces: list[Piece]) -> list[Draft]:
    """The most telling piece of each stretch, and any other that is a big thing on another subject."""
    chosen: list[Piece] = []
    pieces = sorted(pieces, key=lambda piece: piece.start)
    for first in range(0, len(pieces), SENTENCES_AN_EVENT):
        best, *others = sorted(pieces[first : first + SENTENCES_AN_EVENT], key=lambda piece: -_worth(text, piece))
        chosen += [best, *[piece for piece in others if _stands_apart(piece, best)][:1]]
    return [Draft("event", piece, max(piece.verdict.importance, 1)) for piece in chosen]


def add_details(drafts: list[Draft], pieces: list[Piece]) -> None:
    """To the nearest event, or failing that the nearest fact."""
    hosts = [made for made in drafts if made.kind == "event"] or drafts
    taken = {made.piece.start for made in drafts}
    for piece in sorted(pieces, key=lambda piece: piece.start):
        if hosts and piece.start not in taken:
            min(hosts, key=lambda made: abs(made.piece.start - piece.start)).details.append(piece)


def _has_content(text: str, piece: Piece) -> bool:
    if piece.tells < 1 and piece.verdict.chance(Act.JOKE) >= 0.5:
        return False
    if text[piece.end - 1 : piece.end] in ("?", "？"):
        return piece.tells >= QUESTION_TELLS
    return bool(piece.tells >= max(TELLS[1]) or piece.tells >= np.interp(_terms(text, piece), *TELLS))


def _terms(text: str, piece: Piece) -> float:
    """Chinese has about two terms to a word: its characters, and their pairs."""
    return sum(1 if term.isascii() else 0.4 for term in search_terms(text[piece.start : piece.end]))


def _worth(text: str, piece: Piece) -> float:
    ends_fact = 2 if piece.statement and piece.statement.standing is Standing.ENDED else 0
    words = min(_terms(text, piece), 10) - (20 if is_note(text, piece.start) else 0)
    return piece.verdict.importance + 2 * piece.tells + 0.2 * words + ends_fact + (1 if piece.verdict.deed else 0)


def _stands_apart(piece: Piece, best: Piece) -> bool:
    verdict = piece.verdict
    big = verdict.importance >= SECOND_EVENT_IMPORTANCE and verdict.chance(*HAPPENINGS) >= 0.5
    return big and bool(verdict.topics) and not set(verdict.topics) & set(best.verdict.topics)


def _is_courtesy(verdict: Verdict) -> bool:
    return verdict.deed in COURTESIES and verdict.chance(Act.ADVICE, Act.PROMISE) < 0.5


def _is_fact(text: str, piece: Piece, *, by_player: bool) -> bool:
    assert piece.statement
    if piece.statement.standing is Standing.OTHER:
        return not by_player or bool(subject_of(text[piece.start : piece.end]))
    return piece.statement.standing is not Standing.ENDED


def _happens(piece: Piece, whole: Verdict | None) -> bool:
    """Beside a fact, only a happening of its own makes an event."""
    if piece.statement:
        return True
    if whole and whole.chance(*STATING) >= 0.5:
        return piece.verdict.chance(*HAPPENINGS) >= 0.8 and piece.verdict.importance >= 4
    return piece.verdict.chance(*HAPPENINGS) >= 0.5 and piece.verdict.importance >= 2


def _share_importance(drafts: list[Draft], whole: Verdict) -> None:
    """The remark's weight goes to what it is mainly about, and no part outweighs the whole by much."""
    mainly = "fact" if whole.chance(*STATING) >= 0.5 and not whole.deed else "event"
    main = max(drafts, key=lambda made: (made.kind == mainly, made.importance))
    for made in drafts:
        floor, ceiling = FACT_IMPORTANCE if made.kind == "fact" else (1, whole.importance)
        made.importance = max(whole.importance if made is main else min(made.importance, ceiling), floor)
