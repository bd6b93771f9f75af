"""The facts that a model is shown, and its numbers for them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from language.terms import search_terms
from memories.readers.llm.prompt import Note
from memories.readers.proposals import KnownFact, Line, Proposal

MOST_SHOWN = 30
# By one line.
MOST_REPLACED = 3


@dataclass
class Numbering:
    """Translates between the numbers in one call and those of the passage."""

    # The passage's facts, then those proposed so far.
    facts: list[KnownFact]
    _replaced: set[int] = field(default_factory=set)
    # The passage's number for each of the call's. None for a fact that the model noted and the checks refused.
    _numbers: dict[int, int | None] = field(default_factory=dict)

    def show(self, lines: Sequence[Line]) -> list[KnownFact]:
        """Starts a call. With too many facts to show, those that share most words with the talk, then the newest."""
        standing = [number for number in range(len(self.facts)) if number not in self._replaced]
        if len(standing) > MOST_SHOWN:
            terms = {term for line in lines for term in search_terms(line.text)}
            standing.sort(key=lambda number: (len(terms & _terms(self.facts[number])), number))
        shown = sorted(standing[-MOST_SHOWN:])
        self._numbers = dict(enumerate(shown, 1))
        return [self.facts[number] for number in shown]

    def add(self, proposal: Proposal | None, line: Line) -> None:
        """Counts a fact that the model noted, whatever has become of it."""
        number = None
        if proposal and proposal.kind == "fact":
            number, span = len(self.facts), proposal.span
            words = line.text[span.start : span.end]
            self.facts.append(KnownFact(span.telling, proposal.about, proposal.slot, proposal.value, words))
        self._numbers[len(self._numbers) + 1] = number

    def link(self, proposal: Proposal, note: Note, line: Line, *, room: int) -> Proposal:
        """The proposal with the facts that it replaces or repeats, of those that it can have a bearing on."""
        terms = set(search_terms(line.text[proposal.span.start : proposal.span.end]))

        def bears_on(number: int) -> bool:
            fact = self.facts[number]
            same_subject = (note.slot and note.slot == fact.slot) or not terms.isdisjoint(_terms(fact))
            return bool(same_subject) and (fact.about == "character") == (line.speaker == "character")

        def checked(named: Sequence[int | None]) -> list[int]:
            numbers = dict.fromkeys(self._numbers.get(number or 0) for number in named)
            return [number for number in numbers if number is not None and bears_on(number)]

        replaces = checked(note.replaces)[:room]
        repeats = [number for number in checked([note.repeats]) if proposal.kind == "fact" and number not in replaces]
        self._replaced.update(replaces)
        return replace(proposal, replaces=tuple(replaces), repeats=repeats[0] if repeats else None)


def _terms(fact: KnownFact) -> set[str]:
    return set(search_terms(f"{fact.words} {fact.value}"))
