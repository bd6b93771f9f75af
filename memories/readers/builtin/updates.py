"""Find the known facts that a line's proposals end or say again."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from language.judge.heads import Relation, Standing
from language.judge.pairs import Side, relate
from language.labels import Act, Slot
from language.retell import subject_of
from language.script import folded
from language.terms import content_words, search_terms
from memories.readers.builtin.drafts import Draft
from memories.readers.builtin.ledger import Ledger
from memories.readers.proposals import KnownFact, Proposal

# Only this many of the likeliest facts are judged against a proposal, and none less likely than this.
CANDIDATES = 3
LIKELY = 0.35
LIKELY_AT_A_GLANCE = 0.55
# An event that surely ends something is compared with less likely facts too. At a glance, only such an event is.
MAY_END = 0.005
SURELY_ENDS = 0.5
LIKELY_IF_ENDING = 0.05
# Losing a true fact is the worst mistake, so replacing needs most confidence, unless the slot holds one value.
REPLACES = 0.6
REPLACES_IN_LONG_LINE = 0.7
NEVER = 2.0
# With this range of facts in the running, it needs up to this much more, by how many things tie the line to the fact.
CROWDED = (1, 8)
MORE_WHEN_CROWDED = (0.55, 0.35, 0.05, 0.0)
REPLACES_SINGLE = 0.25
REPEATS = 0.35
REPEATS_SAME_VALUE = 0.12
SINGLE_SLOTS = frozenset({Slot.NAME, Slot.AGE, Slot.BIRTHDAY, Slot.HOME})
# Their values are names, which a paraphrase keeps.
NAMING_SLOTS = frozenset({Slot.NAME, Slot.HOME, Slot.ORIGIN, Slot.ALLERGY})
CHANGING_SLOTS = SINGLE_SLOTS | {Slot.JOB, Slot.SCHOOL, Slot.PARTNER, Slot.NICKNAME, Slot.DIET}
# One more of these leaves the others as they were.
GROWING_SLOTS = frozenset({Slot.FAMILY, Slot.PET})
# In a longer line, only the proposal's own words are compared.
WHOLE_LINE_BYTES = 140


def settle(
    ledger: Ledger, text: str, drafts: Sequence[Draft], proposals: Sequence[Proposal], *, may_repeat: bool = True
) -> tuple[Proposal, ...]:
    """One line's proposals, each with what it does to the facts known before the line."""
    whole_line = sum(proposal.kind == "fact" for proposal in proposals) <= 1 and len(text.encode()) <= WHOLE_LINE_BYTES
    settled = [
        _compared(ledger, proposal, made, text, whole_line=whole_line)
        for made, proposal in zip(drafts, proposals, strict=True)
    ]
    taken = {proposal.repeats for proposal in settled}
    # The new fact, rather than the event of the change, is the old one's successor.
    for at, proposal in sorted(enumerate(settled), key=lambda item: item[1].kind != "fact"):
        replaces = tuple(number for number in proposal.replaces if number not in taken)
        settled[at] = replace(proposal, replaces=replaces, repeats=proposal.repeats if may_repeat else None)
        taken.update(replaces)
        ledger.end(replaces)
    for proposal in settled:
        if proposal.kind == "fact":
            words = text[proposal.span.start : proposal.span.end]
            fact = KnownFact(proposal.span.telling, proposal.about, proposal.slot, proposal.value, words)
            ledger.add(fact, repeats=proposal.repeats)
    return tuple(settled)


def _compared(ledger: Ledger, proposal: Proposal, made: Draft, text: str, *, whole_line: bool) -> Proposal:
    statement, verdict = made.piece.statement, made.piece.verdict
    ended = bool(statement and statement.standing is Standing.ENDED)
    ends = 1.0 if ended else verdict.ends_something
    short = len(text.encode()) <= WHOLE_LINE_BYTES
    # The player's short lines get a close look. In other talk, little that is only implied can be trusted.
    close = short and proposal.about != "character"
    is_event = proposal.kind == "event"
    if is_event and not ended and (proposal.act in (Act.PLAN, Act.WISH) or ends < (MAY_END if close else SURELY_ENDS)):
        return proposal
    words = text[proposal.span.start : proposal.span.end]
    slot = statement.slot if statement else None
    people = [proposal.about, subject_of(words)] if is_event and proposal.about == "player" else [proposal.about]
    likely = ledger.likely(words, about=people, slots=verdict.slots | ({slot: 1.0} if slot else {}))
    floor = (LIKELY_IF_ENDING if ends >= SURELY_ENDS else LIKELY) if close else LIKELY_AT_A_GLANCE
    facts = {number: ledger.facts[number] for likelihood, number in likely[:CANDIDATES] if likelihood >= floor}
    later = Side(text if whole_line else words, slot, statement.value if statement and slot else "", ended)
    sides = [Side(fact.words, fact.slot, fact.value) for fact in facts.values()]
    judged = relate(sides, later, ledger.embeddings, careful=close)
    replaces, repeats = [], []
    for (number, fact), chances in zip(facts.items(), judged, strict=True):
        if not is_event and _repeats(proposal, words, fact, chances):
            repeats.append(number)
        elif chances[Relation.REPLACES] + _mistaken_for_repeat(proposal, fact, chances) >= _confidence_to_replace(
            made, later, fact, short=short, rivals=len(likely)
        ):
            replaces.append(number)
    return replace(proposal, replaces=tuple(replaces), repeats=repeats[0] if repeats else None)


def _repeats(proposal: Proposal, words: str, fact: KnownFact, chances: dict[Relation, float]) -> bool:
    same_value = proposal.slot == fact.slot and folded(proposal.value) == folded(fact.value)
    if same_value and folded(words) == folded(fact.words):
        return True
    if _swaps_value(proposal, words, fact):
        return False
    return chances[Relation.SAME] >= (REPEATS_SAME_VALUE if same_value else REPEATS)


def _mistaken_for_repeat(proposal: Proposal, fact: KnownFact, chances: dict[Relation, float]) -> float:
    """In a slot that holds one value, a statement that is so alike and yet no repeat replaces the old one."""
    return chances[Relation.SAME] if proposal.slot == fact.slot and fact.slot in SINGLE_SLOTS else 0


def _swaps_value(proposal: Proposal, words: str, fact: KnownFact) -> bool:
    """The same sentence about another thing looks much like a repeat, but taking it for one would lose the new fact."""
    if proposal.slot != fact.slot or not (proposal.value and fact.value):
        return False
    value, known = content_words(proposal.value), content_words(fact.value)
    if value & content_words(fact.words) or known & content_words(words):
        return False
    frames = content_words(words.replace(proposal.value, " ")), content_words(fact.words.replace(fact.value, " "))
    return frames[0] <= frames[1] or frames[1] <= frames[0] if fact.slot in NAMING_SLOTS else frames[0] == frames[1]


def _confidence_to_replace(made: Draft, later: Side, fact: KnownFact, *, short: bool, rivals: int) -> float:
    """The less that ties the line to this fact, and the more facts it might have meant, the surer the judge must be."""
    statement = made.piece.statement
    if statement and statement.standing is Standing.UNSURE:
        return NEVER
    same_slot = later.slot is not None and later.slot == fact.slot
    if short and same_slot and fact.slot in SINGLE_SLOTS and not made.tentative:
        return REPLACES_SINGLE
    named = not set(search_terms(fact.value)).isdisjoint(search_terms(later.words))
    if same_slot and fact.slot in GROWING_SLOTS and not (named or later.ended):
        return NEVER
    ending = later.ended or made.piece.verdict.ends_something >= SURELY_ENDS
    ties = named + ending + (same_slot and fact.slot in CHANGING_SLOTS)
    if not short:
        return REPLACES_IN_LONG_LINE if ties >= 2 else NEVER
    return REPLACES + float(np.interp(rivals, CROWDED, (0, MORE_WHEN_CROWDED[ties])))
