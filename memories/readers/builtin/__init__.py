"""The reader that needs no LLM. `language.judge` makes the judgements, and `language.retell` the wording."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from language.clauses import clauses, sentences
from language.embedder import Embeddings
from language.judge.heads import SLIP
from language.judge.lines import Judged, judge_carefully, judge_lines
from language.judge.network import own_embeddings
from language.judge.slips import mend
from language.labels import Act, Deed
from language.script import folded
from language.terms import is_negated, search_terms
from memories.readers.builtin.drafts import Draft, draft
from memories.readers.builtin.judging import judged_as_ready
from memories.readers.builtin.ledger import Ledger
from memories.readers.builtin.narration import read_narration
from memories.readers.builtin.pieces import SURE_IN_LONG_TURN, Piece
from memories.readers.builtin.tact import with_tact
from memories.readers.builtin.telling import VOWS, Teller
from memories.readers.builtin.updates import settle
from memories.readers.proposals import Line, Passage, Proposal, Reading

# Both of these take memories away.
SURE_OF_FORGET = 0.6
SURE_OF_SLIP = 0.7
# How many lines back the speaker's slip may be.
SLIP_REACH = 2
# The character's sentence is an echo when this share of its terms come from the player's line before.
ECHO = 0.6
# A correction with fewer terms than this cannot stand in for the whole line before.
RESTATED_TERMS = 3

# Erasing cannot be undone, so the judge's word is not enough: the line must speak of keeping or dropping something.
_OF_KEEPING = re.compile(
    r"[忘记删存抹]|[没未](?:说|提|听|讲)|forget|remember|memory|delete|erase|wipe|save|store|record|keep|retain|scratch|strike|unhear"
)
_OWN_MEMORY = re.compile(
    r"\bi (?:\w+ )?(?:(?:did|do|ca|could)n'?t remember|forg[eo]t)|我(?:都|也|又)?(?:不记得|没记住|忘)"
)


@dataclass(frozen=True)
class _Heard:
    """A line as it reads by itself, before it is set against the known facts."""

    teller: Teller
    judged: Judged
    before: list[Line]
    drafts: list[Draft]
    proposals: list[Proposal]
    deed: Deed | None


def read(passage: Passage, for_search: Embeddings) -> list[Reading]:
    embeddings = own_embeddings(for_search)
    talk = [*passage.earlier, *passage.lines]
    recent = [
        [line for line in talk[max(at - SLIP_REACH, 0) : at] if line.conversation == talk[at].conversation]
        for at in range(len(passage.earlier), len(talk))
    ]
    prompts = [_prompt(line, before) for line, before in zip(passage.lines, recent, strict=True)]
    # The order keeps two cores busy: vectors are made while lines are worded, and all the others while facts settle.
    by_place = {
        n: _hear(Teller(passage.cast, passage.lines[n], prompts[n]), judged, recent[n], embeddings)
        for n, judged in judged_as_ready(passage.lines, prompts, embeddings)
    }
    heard = [by_place[n] for n in range(len(by_place))]
    embeddings.start()
    spoken = [said for said in heard if said.teller.line.speaker != "narrator"]
    for_search.start([piece for said in spoken for piece in said.teller.line.pieces(said.proposals)])
    ledger = Ledger(passage.facts, embeddings)
    readings = [_read_heard(said, ledger) for said in heard]
    return [with_tact(*told, embeddings) for told in zip(passage.lines, readings, strict=True)]


def _hear(teller: Teller, judged: Judged, before: list[Line], embeddings: Embeddings) -> _Heard:
    line = teller.line
    drafts = _drafts(line, judged, before)
    embeddings.expect([line.text[made.piece.start : made.piece.end] for made in drafts])
    deed, doer = _deed(judged, drafts) if line.speaker == "player" else (None, None)
    # Broken promises speak of promising too, which misleads the judge about one that is being made.
    deed = Deed.VOW if deed == Deed.LETDOWN and VOWS.match(line.text) and not is_negated(line.text) else deed
    proposals = [teller.propose(made, deed=deed if made is doer else None) for made in drafts]
    return _Heard(teller, judged, before, drafts, proposals, deed)


def _drafts(line: Line, judged: Judged, before: list[Line]) -> list[Draft]:
    if line.speaker == "narrator":
        return []
    drafts = draft(judged, by_player=line.speaker == "player")
    if line.speaker == "character" and before and before[-1].speaker == "player":
        return [made for made in drafts if not _echoes(line.text, made, before[-1].text)]
    return drafts


def _prompt(line: Line, before: list[Line]) -> str:
    """The last sentence of what the other speaker has just said."""
    if not before or before[-1].speaker in (line.speaker, "narrator"):
        return ""
    text = before[-1].text
    return next((text[start:end] for start, end in reversed(sentences(text))), "")


def _read_heard(heard: _Heard, ledger: Ledger) -> Reading:
    line, judged, drafts = heard.teller.line, heard.judged, heard.drafts
    if line.speaker == "narrator":
        return read_narration(line, heard.teller.cast, ledger.embeddings)
    if line.speaker == "player" and (forget := _forget(judged)):
        return Reading(forget=forget)
    own = [earlier for earlier in heard.before if earlier.speaker == line.speaker]
    slip = bool(own) and judged.is_remark and judged.whole.chance(SLIP) >= SURE_OF_SLIP
    if slip and (mended := _read_mended(heard.teller, own[-1], ledger)):
        return mended
    restates = slip and any(made.kind == "fact" or len(search_terms(line.text)) >= RESTATED_TERMS for made in drafts)
    return Reading(settle(ledger, line.text, drafts, heard.proposals), heard.deed, mends_slip=restates)


def _deed(judged: Judged, drafts: list[Draft]) -> tuple[Deed | None, Draft | None]:
    """With the draft that tells of it."""
    if judged.is_remark:
        doer = max(drafts, key=lambda made: (made.kind == "event", made.importance), default=None)
        return judged.whole.deed if doer else None, doer
    deeds = [
        (piece, made)
        for made in drafts
        for piece in (made.piece, *made.details)
        if piece.verdict.deed_chance >= SURE_IN_LONG_TURN
    ]
    if not deeds:
        return None, None
    piece, made = max(deeds, key=lambda item: item[0].verdict.importance)
    return piece.verdict.deed, made if piece is made.piece else None


def _forget(judged: Judged) -> Literal["this", "previous"] | None:
    text = judged.text
    if not _OF_KEEPING.search(_OWN_MEMORY.sub("", folded(text))):
        return None
    asked = [judged.whole] if judged.is_remark else [judged.verdict(*s) for s in sentences(text)]
    if all(verdict.chance(Act.FORGET) < SURE_OF_FORGET for verdict in asked):
        return None
    alone = [part.whole for part in judge_lines([text[start:end] for start, end in clauses(text)])]
    tells = any(verdict.chance(Act.FACT, Act.EVENT, Act.PLAN) >= 0.7 and verdict.importance >= 3 for verdict in alone)
    return "this" if tells else "previous"


def _read_mended(teller: Teller, slipped: Line, ledger: Ledger) -> Reading | None:
    """Read the earlier line again with the right words in it. The memory rests on the correction."""
    line = teller.line
    mended = mend(slipped.text, line.text)
    if not mended:
        return None
    drafts = draft(judge_carefully([mended.text], (), ledger.embeddings)[0], by_player=line.speaker == "player")
    if not drafts:
        return None
    made = min(drafts, key=lambda made: (not made.piece.start <= mended.at < made.piece.end, made.piece.start))
    pieces = [piece for each in drafts for piece in (each.piece, *each.details)]
    start, end = min(piece.start for piece in pieces), max(piece.end for piece in pieces)
    made = replace(made, piece=Piece(start, end, made.piece.verdict, made.piece.statement), details=[])
    proposal = Teller(teller.cast, replace(line, text=mended.text)).propose(made)
    (proposal,) = settle(ledger, mended.text, [made], [proposal], may_repeat=False)
    return Reading((replace(proposal, span=replace(proposal.span, start=0, end=len(line.text))),), mends_slip=True)


def _echoes(text: str, made: Draft, heard: str) -> bool:
    if made.act in (Act.PROMISE, Act.FACT):
        return False
    terms = {term for piece in (made.piece, *made.details) for term in search_terms(text[piece.start : piece.end])}
    return len(terms & set(search_terms(heard))) >= ECHO * len(terms)
