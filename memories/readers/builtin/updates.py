"""Find the known facts that a line's proposals end or say again."""

from collections.abc import Sequence
from dataclasses import replace

from language.judge.heads import Relation, Standing, pair_side
from language.judge.pairs import relate
from language.labels import Act, Slot
from language.retell import subject_of
from language.script import folded
from memories.readers.builtin.drafts import Draft
from memories.readers.builtin.ledger import Ledger
from memories.readers.proposals import KnownFact, Proposal

# Only this many of the likeliest facts are judged against a proposal, and none less likely than this.
CANDIDATES = 3
LIKELY = 0.35
# An event is compared only if it may end something; if it surely does, with less likely facts too.
MAY_END = 0.1
SURELY_ENDS = 0.5
LIKELY_IF_ENDING = 0.2
# Losing a true fact is the worst mistake, so replacing needs most confidence, unless the slot holds one value.
REPLACES = 0.7
REPLACES_SINGLE = 0.3
REPEATS = 0.5
REPEATS_SAME_VALUE = 0.15
SINGLE_SLOTS = frozenset({Slot.NAME, Slot.AGE, Slot.BIRTHDAY, Slot.HOME})
# In a longer line, only the proposal's own words are compared.
WHOLE_LINE_BYTES = 160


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
    is_event = proposal.kind == "event"
    if is_event and (ends < MAY_END or (proposal.act in (Act.PLAN, Act.WISH) and not ended)):
        return proposal
    words = text[proposal.span.start : proposal.span.end]
    slot = statement.slot if statement else None
    people = [proposal.about, subject_of(words)] if is_event and proposal.about == "player" else [proposal.about]
    likely = ledger.likely(words, about=people, slots=verdict.slots | ({slot: 1.0} if slot else {}))
    floor = LIKELY_IF_ENDING if ends >= SURELY_ENDS else LIKELY
    facts = {number: ledger.facts[number] for likelihood, number in likely[:CANDIDATES] if likelihood >= floor}
    later = pair_side(text if whole_line else words, slot, ended=ended)
    judged = relate([(pair_side(fact.words, fact.slot), later) for fact in facts.values()])
    replaces, repeats = [], []
    for (number, fact), chances in zip(facts.items(), judged, strict=True):
        if not is_event and _repeats(proposal, words, fact, chances):
            repeats.append(number)
        elif _replaces(proposal, made, fact, chances):
            replaces.append(number)
    return replace(proposal, replaces=tuple(replaces), repeats=repeats[0] if repeats else None)


def _repeats(proposal: Proposal, words: str, fact: KnownFact, chances: dict[Relation, float]) -> bool:
    same_value = proposal.slot == fact.slot and folded(proposal.value) == folded(fact.value)
    if same_value and folded(words) == folded(fact.words):
        return True
    return chances[Relation.SAME] >= (REPEATS_SAME_VALUE if same_value else REPEATS)


def _replaces(proposal: Proposal, made: Draft, fact: KnownFact, chances: dict[Relation, float]) -> bool:
    statement = made.piece.statement
    if statement and statement.standing is Standing.UNSURE:
        return False
    single = proposal.slot == fact.slot and fact.slot in SINGLE_SLOTS
    return chances[Relation.REPLACES] >= (REPLACES_SINGLE if single else REPLACES)
