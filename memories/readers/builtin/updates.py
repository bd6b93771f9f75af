"""Find the known facts that a proposal ends or says again."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from language.embedder import Embeddings
from language.judge.heads import Relation, Standing, pair_side
from language.judge.pairs import relate
from language.labels import Slot
from language.retell import subject_of
from language.script import folded
from language.terms import search_terms
from memories.readers.builtin.drafts import Draft
from memories.readers.proposals import KnownFact, Proposal

# Only this many of the likeliest facts are judged against a proposal.
CANDIDATES = 3
# A fact is as likely as its words are alike, plus these.
SAME_SLOT = 0.3
NAMES_VALUE = 0.3
LIKELY = 0.3
# An event is compared only if it may end something, and then with less alike facts too.
MAY_END = 0.1
SURELY_ENDS = 0.5
LIKELY_IF_ENDING = 0.05
# Losing a true fact is the worst mistake, so replacing needs most confidence, unless the slot holds one value.
REPLACES = 0.7
REPLACES_SINGLE = 0.35
REPEATS = 0.5
SINGLE_SLOTS = frozenset({Slot.NAME, Slot.AGE, Slot.BIRTHDAY, Slot.HOME})
# A line this long is compared by the proposal's own words alone.
WHOLE_LINE_BYTES = 160


class Ledger:
    """The facts that hold, as a passage is read."""

    def __init__(self, facts: Sequence[KnownFact], embeddings: Embeddings) -> None:
        self._embeddings = embeddings
        self._facts: list[KnownFact] = []
        self._holding: dict[str, set[int]] = defaultdict(set)
        self._by_slot: dict[Slot | None, list[int]] = defaultdict(list)
        self._by_term: dict[str, list[int]] = defaultdict(list)
        self._vectors = np.zeros((0, embeddings.embedder.dimensions), np.float32)
        for fact in facts:
            self._add(fact)

    def settle(
        self, text: str, drafts: Sequence[Draft], proposals: Sequence[Proposal], *, may_repeat: bool = True
    ) -> tuple[Proposal, ...]:
        """One line's proposals, each with what it does to the facts. They never undo one another."""
        settled: list[Proposal] = []
        for made, proposal in zip(drafts, proposals, strict=True):
            alone = len(proposals) == 1 and len(text.encode()) <= WHOLE_LINE_BYTES
            compared = self._compared(proposal, made, text, whole_line=alone)
            settled.append(compared if may_repeat else replace(compared, repeats=None))
        repeated = {proposal.repeats for proposal in settled}
        for at, proposal in sorted(enumerate(settled), key=lambda item: item[1].kind != "fact"):
            # The new fact, rather than the event of the change, is the old one's successor.
            holding = set().union(*(self._holding[self._facts[number].about] for number in proposal.replaces))
            settled[at] = replace(proposal, replaces=tuple(n for n in proposal.replaces if n in holding - repeated))
            for number in settled[at].replaces:
                self._holding[self._facts[number].about].discard(number)
        for proposal in settled:
            if proposal.kind == "fact":
                self._record(proposal, text[proposal.span.start : proposal.span.end])
        return tuple(settled)

    def _record(self, proposal: Proposal, words: str) -> None:
        self._add(KnownFact(proposal.span.telling, proposal.about, proposal.slot, proposal.value, words))
        if (number := proposal.repeats) is not None:
            self._holding[proposal.about].discard(len(self._facts) - 1)
            self._facts[number] = replace(self._facts[number], words=words)
            self._vectors[number] = self._embeddings.one(words)

    def _add(self, fact: KnownFact) -> None:
        number = len(self._facts)
        self._facts.append(fact)
        self._holding[fact.about].add(number)
        self._by_slot[fact.slot].append(number)
        for term in set(search_terms(fact.value)):
            self._by_term[term].append(number)

    def _compared(self, proposal: Proposal, made: Draft, text: str, *, whole_line: bool) -> Proposal:
        statement = made.piece.statement
        ended = bool(statement and statement.standing is Standing.ENDED)
        ends = 1.0 if ended else made.piece.verdict.ends_something
        if proposal.kind == "event" and ends < MAY_END:
            return proposal
        words = text[proposal.span.start : proposal.span.end]
        slot = statement.slot if statement else None
        holding = self._holding[proposal.about]
        if proposal.kind == "event" and proposal.about == "player":
            holding = holding | self._holding[subject_of(words)]
        numbers = self._likeliest(holding, words, slot, LIKELY_IF_ENDING if ends >= SURELY_ENDS else LIKELY)
        later = pair_side(text if whole_line else words, slot, ended=ended)
        facts = [self._facts[number] for number in numbers]
        judged = relate([(pair_side(fact.words, fact.slot), later) for fact in facts])
        replaces, repeats = [], []
        for number, fact, chances in zip(numbers, facts, judged, strict=True):
            if _repeats(proposal, fact, chances):
                repeats.append(number)
            elif _replaces(proposal, made, fact, chances):
                replaces.append(number)
        return replace(proposal, replaces=tuple(replaces), repeats=repeats[0] if repeats else None)

    def _likeliest(self, holding: set[int], words: str, slot: Slot | None, floor: float) -> list[int]:
        if not holding:
            return []
        if new := [fact.words for fact in self._facts[len(self._vectors) :]]:
            self._vectors = np.concatenate([self._vectors, self._embeddings.of(new)])
        likelihood = self._vectors @ self._embeddings.one(words)
        likelihood[self._by_slot[slot] if slot else []] += SAME_SLOT
        likelihood[list({n for term in search_terms(words) for n in self._by_term.get(term, ())})] += NAMES_VALUE
        numbers = np.fromiter(holding, int)
        best = numbers[np.argsort(-likelihood[numbers])[:CANDIDATES]]
        return [int(number) for number in best if likelihood[number] >= floor]


def _repeats(proposal: Proposal, fact: KnownFact, chances: dict[Relation, float]) -> bool:
    if proposal.kind != "fact":
        return False
    same_value = proposal.slot == fact.slot and folded(proposal.value) == folded(fact.value)
    return chances[Relation.SAME] >= (REPEATS / 3 if same_value else REPEATS)


def _replaces(proposal: Proposal, made: Draft, fact: KnownFact, chances: dict[Relation, float]) -> bool:
    """A doubt, a wish or a plan changes nothing yet."""
    statement = made.piece.statement
    if statement and statement.standing is Standing.UNSURE:
        return False
    single = proposal.slot == fact.slot and fact.slot in SINGLE_SLOTS
    return chances[Relation.REPLACES] >= (REPLACES_SINGLE if single else REPLACES)
