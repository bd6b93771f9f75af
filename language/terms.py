"""Search terms: English stems, Chinese characters and pairs of characters."""

import re
import threading
import zlib
from collections.abc import Callable, Iterable
from importlib.resources import files

import numpy as np
import Stemmer
from numpy.typing import NDArray

from language.script import HAN, folded

TermIds = NDArray[np.uint32]

_RUN = re.compile(rf"([{HAN}]+)|([^\W_{HAN}]+(?:'[a-z]+)?)")
_NEGATION = re.compile(r"[不没别无未]|\b(?:no|not|never|cannot|(?:do|does|did|ca|wo|is|was|have|has|could)nt)\b|n't")
_STOP_WORDS = frozenset(files(__package__).joinpath("data/stop_words.txt").read_text("utf-8").split())
_IRREGULAR = {
    form: base
    for base, *forms in map(
        str.split, files(__package__).joinpath("data/irregular.txt").read_text("utf-8").splitlines()
    )
    for form in forms
}


class _Stemmer(threading.local):
    """A stemmer must not be shared between threads."""

    def __init__(self) -> None:
        self.stem = Stemmer.Stemmer("english", 0).stemWord


_stemmer = _Stemmer()


def search_terms(text: str) -> list[str]:
    """Every term of the text, in order, with repeats."""
    return _terms(text, lambda chinese: [*chinese, *map(str.__add__, chinese, chinese[1:])])


def content_words(text: str) -> set[str]:
    """The whole words that carry the text's subject: stricter than search terms, for telling if two texts share one."""
    import rjieba

    return set(_terms(text, rjieba.cut))


def word_term(word: str) -> str:
    """A search term that every text with this content word has."""
    chinese = _RUN.findall(word)[0][0]
    return max(search_terms(chinese), key=len, default=word)


def is_negated(text: str) -> bool:
    return _NEGATION.search(folded(text)) is not None


def term_ids(terms: Iterable[str]) -> TermIds:
    """Terms as numbers, the form in which they are stored and cached."""
    return np.fromiter((zlib.crc32(term.encode()) for term in terms), "<u4")


def _terms(text: str, cut: Callable[[str], list[str]]) -> list[str]:
    """English stems, and the pieces that `cut` makes of Chinese, but for stop words."""
    terms: list[str] = []
    stem = _stemmer.stem
    for chinese, word in _RUN.findall(folded(text)):
        if chinese:
            terms += [piece for piece in cut(chinese) if piece not in _STOP_WORDS and not _STOP_WORDS.issuperset(piece)]
        elif word not in _STOP_WORDS and (bare := word.partition("'")[0]) not in _STOP_WORDS:
            terms.append(stem(_IRREGULAR.get(bare, bare)))
    return terms
