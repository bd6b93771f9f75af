"""The facts that hold as a passage is read, and which of them some words are likely to bear on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from heapq import nlargest

from language.embedder import Embeddings
from language.labels import Slot
from language.terms import search_terms
from memories.readers.proposals import KnownFact

# Slots and shared words pick this many facts, and only those are embedded.
SHORTLIST = 12
# The newest facts under each slot or word that are looked at.
MOST_UNDER_A_KEY = 40
# A fact is as likely as its words are alike, plus up to these.
SAME_SLOT = 0.3
NAMES_VALUE = 0.3
SHARES_WORD = 0.05
LEAST_SLOT_CHANCE = 0.02


class Ledger:
    def __init__(self, facts: Sequence[KnownFact], embeddings: Embeddings) -> None:
        self.facts = list(facts)
        self.embeddings = embeddings
        self._gone: set[int] = set()
        # Filled on demand, since most lines bear on no fact.
        self._indexed = 0
        self._index: dict[tuple[str, str, str], list[int]] = defaultdict(list)

    def add(self, fact: KnownFact, *, repeats: int | None) -> None:
        """A repeat takes a number too, but the first telling goes on standing for the fact."""
        if repeats is not None:
            self._gone.add(len(self.facts))
            self.facts[repeats] = replace(self.facts[repeats], words=fact.words)
        self.facts.append(fact)

    def end(self, numbers: Iterable[int]) -> None:
        self._gone.update(numbers)

    def likely(self, words: str, *, about: Iterable[str], slots: Mapping[Slot, float]) -> list[tuple[float, int]]:
        """Likelihoods and numbers of facts about these people, best first."""
        self._catch_up()
        terms = set(search_terms(words))
        hints: dict[int, float] = defaultdict(float)
        for person in set(about):
            for slot, chance in slots.items():
                for number in self._under(person, "slot", slot) if chance >= LEAST_SLOT_CHANCE else ():
                    hints[number] += SAME_SLOT * chance**0.5
            for number in {number for term in terms for number in self._under(person, "value", term)}:
                hints[number] += NAMES_VALUE
            for number, count in Counter(n for term in terms for n in self._under(person, "word", term)).items():
                hints[number] += SHARES_WORD * min(count, 2)
            # With room to spare, the newest facts are worth a look whatever they say.
            for number in self._under(person, "", ""):
                hints[number] += 0
        numbers = nlargest(SHORTLIST, hints, key=lambda number: (hints[number], number))
        if not numbers:
            return []
        alike = self.embeddings.of([self.facts[number].words for number in numbers]) @ self.embeddings.one(words)
        return sorted(((hints[n] + float(a), n) for n, a in zip(numbers, alike, strict=True)), reverse=True)

    def _under(self, person: str, kind: str, key: str) -> list[int]:
        numbers = self._index.get((person, kind, key), [])
        return [number for number in numbers[-MOST_UNDER_A_KEY:] if number not in self._gone]

    def _catch_up(self) -> None:
        for number, fact in enumerate(self.facts[self._indexed :], self._indexed):
            keys = [("", ""), ("slot", fact.slot or "")]
            keys += [("value", term) for term in set(search_terms(fact.value))]
            keys += [("word", term) for term in set(search_terms(fact.text))]
            for kind, key in keys if number not in self._gone else ():
                self._index[fact.about, kind, key].append(number)
        self._indexed = len(self.facts)
