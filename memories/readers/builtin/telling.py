"""Word a draft as a proposal."""

import re
from dataclasses import dataclass

from language.judge.heads import Standing
from language.labels import Act, Deed, Slot
from language.retell import Retold, player_name, retell, subject_of
from language.script import language_of
from memories.readers.builtin.drafts import Draft
from memories.readers.builtin.pieces import Piece
from memories.readers.proposals import Cast, Line, Proposal, Span

VOWS = re.compile(r"i (?:promise|swear),? (?:to|i|that i)\b|我(?:答应你|保证|发誓)", re.IGNORECASE)


@dataclass(frozen=True)
class Teller:
    cast: Cast
    line: Line
    # What the other speaker had just said.
    question: str = ""

    def propose(self, made: Draft, *, deed: Deed | None = None, about: str = "") -> Proposal:
        piece, statement = made.piece, made.piece.statement
        slot = statement.slot if statement and made.kind == "fact" else None
        opens = all(piece.start < detail.start for detail in made.details)
        vowed = made.act == Act.PLAN and VOWS.match(self.line.text, piece.start)
        act = Act.PROMISE if vowed else made.act
        told = self._retell(piece, act, deed, slot, self.question if opens else "")
        details = [(detail, self._retell(detail, detail.act)) for detail in made.details]
        everything = [told, *(retold for _, retold in details)]
        return Proposal(
            kind=made.kind,
            span=_span(piece, told),
            about=about or self._about(made),
            act=act,
            importance=round(made.importance, 1),
            details=tuple(_span(*detail) for detail in details),
            feeling=piece.verdict.feeling,
            topics=piece.verdict.topics,
            place=next((retold.place for retold in everything if retold.place), ""),
            people=tuple(dict.fromkeys(person for retold in everything for person in retold.people)),
            slot=slot,
            value=statement.value if statement and made.kind == "fact" else "",
            tentative=made.tentative,
            answers_question=told.used_question,
        )

    def _about(self, made: Draft) -> str:
        piece = made.piece
        if self.line.speaker == "player" and piece.statement and piece.statement.standing is Standing.OTHER:
            return subject_of(self.line.text[piece.start : piece.end]) or "player"
        return self.line.speaker

    def _retell(
        self, piece: Piece, act: Act, deed: Deed | None = None, slot: Slot | None = None, question: str = ""
    ) -> Retold:
        line = self.line
        names = player_name(self.cast.player, language_of(line.text, self.cast.language)), self.cast.character
        speaker, listener = reversed(names) if line.speaker == "character" else names
        return retell(
            line.text[piece.start : piece.end],
            speaker=speaker,
            listener=listener,
            said_on=line.at.date(),
            day=line.day,
            act=act,
            deed=deed,
            slot=slot,
            question=question,
            narrated=line.speaker == "narrator",
        )


def _span(piece: Piece, told: Retold) -> Span:
    return Span(piece.start, piece.end, told.text, told.occurred_on, told.day)
