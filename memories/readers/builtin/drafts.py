"""Decide which parts of a judged line are worth keeping, and as what."""

from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal

import numpy as np

from language.clauses import clauses, sentences
from language.judge.heads import SLIP, Standing
from language.judge.lines import Judged, Verdict, judge_lines
from language.judge.statements import Statement, statements
from language.labels import Act, Deed
from language.retell import subject_of
from language.terms import search_terms

# A long turn offers many chances to be wrong, and has no second opinion, so it needs more confidence than a remark.
SURE_OF_FACT = 0.33
SURE_IN_LONG_TURN = 0.75
# A fact below this is tentative.
FIRM_FACT = 0.6
# A lasting statement that is a smaller part of its clause is only an aside in a happening.
FACT_SHARE = 0.45
# How likely it must be that words tell something, by how many search terms they hold: few words can hide little.
TELLS = ((3, 9), (0.45, 0.1))
# Grave news is kept even when it sounds like a joke.
TOO_GRAVE_TO_DROP = 4.5
# A longer sentence is cut between clauses.
SENTENCE_TOKENS = 56
# A long turn gets an event for every so many sentences that tell something.
SENTENCES_AN_EVENT = 6
SECOND_EVENT_IMPORTANCE = 7
FACT_IMPORTANCE = (4.0, 6.0)

HAPPENINGS = (Act.EVENT, Act.PLAN, Act.PROMISE)
EVENT_ACTS = (*HAPPENINGS, Act.STATE, Act.ADVICE, Act.WISH)
STATING = (Act.FACT, Act.FIX, SLIP)
NOT_MEANT = (Act.ASK, Act.JOKE, Act.WISH)
# From the character these are good manners, not news.
COURTESIES = (Deed.THANKS, Deed.CARE)


@dataclass(frozen=True)
class Piece:
    """A sentence, or a run of its clauses."""

    start: int
    end: int
    verdict: Verdict
    statement: Statement | None = None

    @property
    def tells(self) -> float:
        sure = self.statement or self.verdict.deed or self.verdict.importance >= TOO_GRAVE_TO_DROP
        return 1.0 if sure else self.verdict.chance(*EVENT_ACTS, *STATING)


@dataclass
class Draft:
    kind: Literal["event", "fact"]
    piece: Piece
    importance: float
    details: list[Piece] = field(default_factory=list)

    @property
    def act(self) -> Act:
        return Act.FACT if self.kind == "fact" else self.piece.verdict.likeliest(*EVENT_ACTS)

    @property
    def tentative(self) -> bool:
        said = self.piece.statement
        return bool(self.kind == "fact" and said and (said.standing is Standing.UNSURE or said.confidence < FIRM_FACT))


def draft(line: Judged, *, by_player: bool) -> list[Draft]:
    """In the order of the text."""
    remark = line.is_remark
    stated = _stated(line, remark=remark)
    rest = _rest(line, stated)
    deed = line.whole.deed if remark and by_player else None
    if remark and not stated and not _has_content(line.text, Piece(0, len(line.text), line.whole)):
        return []
    if remark and not stated and rest:
        # The line as a whole tells something, whatever its parts seem to do.
        best = max(rest, key=lambda piece: _worth(line.text, piece))
        rest[rest.index(best)] = replace(best, verdict=line.whole)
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
    return bool(piece.tells >= np.interp(_terms(text, piece), *TELLS))


def _terms(text: str, piece: Piece) -> float:
    """Chinese has about two terms to a word: its characters, and their pairs."""
    return sum(1 if term.isascii() else 0.4 for term in search_terms(text[piece.start : piece.end]))


def _is_note(text: str, start: int) -> bool:
    """Such as the caption of a picture: not the speaker's own words."""
    return text[start] in "[【"


def _worth(text: str, piece: Piece) -> float:
    ends_fact = 2 if piece.statement and piece.statement.standing is Standing.ENDED else 0
    words = min(_terms(text, piece), 10) - (20 if _is_note(text, piece.start) else 0)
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


def _stated(line: Judged, *, remark: bool) -> list[Piece]:
    """Each lasting statement with the rest of its clause. Statements in one clause divide it."""
    found = []
    for statement in statements(line):
        around = line.whole if remark else line.verdict(statement.start, statement.end)
        confidence = statement.confidence * (1 - around.chance(*NOT_MEANT))
        if confidence >= (SURE_OF_FACT if remark else SURE_IN_LONG_TURN):
            found.append(replace(statement, confidence=confidence))
    spans = clauses(line.text) if found else []
    pieces: list[Piece] = []
    for statement, following in zip(found, [*found[1:], None], strict=False):
        touched = [span for span in spans if span[0] < statement.end and span[1] > statement.start]
        if not touched or _is_note(line.text, touched[0][0]):
            continue
        start, end = touched[0][0], touched[-1][1]
        if following and following.start < end:
            end = len(line.text[: following.start].rstrip())
        if pieces and pieces[-1].end > start:
            start = max(statement.start, pieces[-1].end)
        verdict = line.verdict(start, end)
        about = line.whole if remark else verdict
        aside = statement.end - statement.start < FACT_SHARE * (end - start) and about.chance(*HAPPENINGS) >= 0.5
        if start < end and (statement.standing is Standing.ENDED or not aside):
            pieces.append(Piece(start, end, verdict, statement))
    return pieces


def _rest(line: Judged, stated: list[Piece]) -> list[Piece]:
    """What the statements leave of each sentence."""
    pieces, leftovers = [], []
    for start, end in sentences(line.text):
        spans = [(start + first, start + last) for first, last in clauses(line.text[start:end])]
        taken = [any(piece.start < last and piece.end > first for piece in stated) for first, last in spans]
        if not any(taken):
            pieces += [Piece(*span, line.verdict(*span)) for span in _trimmed(line, spans)]
            continue
        for is_taken, group in groupby(zip(spans, taken, strict=True), key=lambda pair: pair[1]):
            run = [span for span, _ in group]
            leftovers += [] if is_taken else [(run[0][0], run[-1][1])]
    # In place, these would take on the colour of the statement beside them.
    alone = judge_lines([line.text[start:end] for start, end in leftovers])
    return pieces + [Piece(*span, judged.whole) for span, judged in zip(leftovers, alone, strict=True)]


def _trimmed(line: Judged, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """A sentence without the filler or question at either end, cut up if it runs on."""
    for edge in (0, -1):
        while len(spans) > 1 and _is_filler(line, *spans[edge]):
            spans.pop(edge)
    runs = spans[:1]
    for start, end in spans[1:]:
        tokens = line.tokens.within(runs[-1][0], end)
        if tokens.stop - tokens.start <= SENTENCE_TOKENS:
            runs[-1] = (runs[-1][0], end)
        else:
            runs.append((start, end))
    return runs


def _is_filler(line: Judged, start: int, end: int) -> bool:
    verdict = line.verdict(start, end)
    return verdict.chance(Act.CHAT, Act.ASK) >= 0.85 and not verdict.deed
