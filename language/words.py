"""Each language's word lists and templates, from `data/en.toml` and `data/zh.toml`."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from typing import Any

from language.script import folded


class Vocabulary:
    def __init__(self, language: str) -> None:
        self._data = tomllib.loads(files(__package__).joinpath(f"data/{language}.toml").read_text("utf-8"))

    def words(self, *names: str) -> frozenset[str]:
        """Lists are written with spaces between their entries, and underscores within them."""
        return frozenset(word.replace("_", " ") for name in names for word in self._data["words"][name].split())

    def pattern(self, *names: str) -> str:
        return any_of(self.words(*names))

    def table(self, name: str) -> dict[str, Any]:
        table: dict[str, Any] = self._data[name]
        return table


EN, ZH = Vocabulary("en"), Vocabulary("zh")
VOCABULARIES = {"en": EN, "zh": ZH}


def any_of(words: Iterable[str]) -> str:
    """A regular expression for the longest of the words that fits."""
    return "(?:" + "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))) + ")"


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        plain = folded(chr(code))
        self[code] = plain if len(plain) == 1 else chr(code)
        return self[code]


_FOLDING = _Folding()


def aligned(text: str) -> str:
    """Folded character by character, so that a match in it is a span of the text too."""
    return text.lower() if text.isascii() else text.translate(_FOLDING)
