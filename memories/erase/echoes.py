"""Telling whether a line repeats words that are being erased."""

import re
from collections.abc import Iterable

import numpy as np

from language.embedder import Embeddings, get_embedder
from language.terms import content_words

# A line repeats an erased text if it holds this share of its words; or one word that the player has used nowhere
# else, and is this close in meaning.
SHARE_OF_WORDS = 0.5
CLOSENESS = 0.3

_CODE = re.compile(r"(?!(?:19|20)\d\d$)(?=.*\d).{4,}")


class Echoes:
    def __init__(self, texts: Iterable[str], *, spared: set[str]) -> None:
        """`spared` words, such as the two speakers' names, give nothing away."""
        worded = ((text, content_words(text) - spared) for text in dict.fromkeys(texts))
        self._erased = {text: words for text, words in worded if words}
        self.words: set[str] = set().union(*self._erased.values())
        self._distinctive = {word for word in self.words if len(word) > 1}
        self._embeddings = Embeddings(get_embedder())

    def note_kept(self, text: str) -> None:
        """Words that the player has also used in something that stays point to the erased text less surely."""
        if self._distinctive:
            self._distinctive -= content_words(text)

    def in_reply(self, text: str) -> bool:
        """In the direct answer to an erased line, any shared word is an echo."""
        return not self.words.isdisjoint(content_words(text))

    def in_note(self, *parts: str) -> bool:
        """Triples and tasks are too terse for meaning to show, so it counts how much of one is erased words."""
        for words in map(content_words, parts):
            shared = words & self.words
            mostly = len(shared) >= SHARE_OF_WORDS * len(words) and not shared.isdisjoint(self._distinctive)
            if mostly or self._quotes(shared):
                return True
        return False

    def in_line(self, text: str) -> bool:
        shared = content_words(text) & self.words
        if self._quotes(shared):
            return True
        if shared.isdisjoint(self._distinctive):
            return False
        touched = [erased for erased, words in self._erased.items() if words & shared]
        return bool(np.max(self._embeddings.of(touched) @ self._embeddings.one(text)) >= CLOSENESS)

    def _quotes(self, shared: set[str]) -> bool:
        """These words hold a code, or most of an erased text."""
        return any(_CODE.match(word) for word in shared) or any(
            len(words & shared) > SHARE_OF_WORDS * max(len(words), 2) for words in self._erased.values()
        )
