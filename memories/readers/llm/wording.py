"""Whether a model's sentence may stand for the words that it quotes."""

import re
from dataclasses import dataclass

from language.retell import is_third_person
from language.script import folded, language_of
from language.terms import content_words, search_terms
from language.words import EN, ZH

LONGEST_TELLING = 240
# At least this share of a sentence's terms must come from its sources.
GROUNDED = 0.4

_NEGATION = re.compile(rf"{ZH.pattern('negations')}|\b{EN.pattern('negations')}\b|n't\b|\b(?:do|ca|wo|did|is)nt\b")
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True)
class Sources:
    quote: str
    # The quote as the rules retell it.
    plain_telling: str
    # The other speaker's line just before.
    question: str
    names: tuple[str, ...]
    # The content words of all the talk and facts that the model saw.
    seen: set[str]

    def allow(self, telling: str) -> bool:
        """What is borrowed from elsewhere in the talk would outlive the erasing of its own line."""
        words = self._unnamed(telling)
        own = f"{self.quote} {self.plain_telling} {self.question}"
        terms, own_terms = set(search_terms(words)), set(search_terms(own))
        return (
            len(telling) <= LONGEST_TELLING
            and is_third_person(words)
            and language_of(words) == language_of(self._unnamed(self.plain_telling))
            and len(terms & own_terms) >= max(GROUNDED * len(terms), 1)
            and set(_NUMBER.findall(self.quote)) <= set(_NUMBER.findall(telling))
            and set(_NUMBER.findall(words)) <= set(_NUMBER.findall(own))
            and _negated(words) == _negated(self._unnamed(self.plain_telling))
            and not self._foreign(words, own) & self.seen
        )

    def draws_on_question(self, telling: str) -> bool:
        return bool(self._foreign(self._unnamed(telling), self.quote) & content_words(self.question))

    def hold(self, words: str) -> bool:
        """Whether a name or a value is really there."""
        return bool(words) and folded(words) in folded(f"{self.quote}\n{self.plain_telling}")

    def _unnamed(self, text: str) -> str:
        for name in self.names:
            text = re.sub(rf"(?<![a-z]){re.escape(name)}(?![a-z])", " ", text, flags=re.IGNORECASE)
        return text

    @staticmethod
    def _foreign(words: str, source: str) -> set[str]:
        """Chinese is cut into words differently from one sentence to the next, so the text is searched too."""
        plain = folded(source)
        return {word for word in content_words(words) - content_words(source) if word not in plain}


def _negated(text: str) -> bool:
    return bool(_NEGATION.search(folded(text)))
