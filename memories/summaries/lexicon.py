"""Each language's words and templates for summaries, from the file beside this one."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from language.words import any_of


class Lexicon:
    def __init__(self, language: str) -> None:
        data = tomllib.loads(files(__package__).joinpath(f"{language}.toml").read_text("utf-8"))
        self.wording: dict[str, str] = data["wording"]
        self.deeds: dict[str, str] = data["deeds"]
        self.patterns = {name: re.compile(pattern, re.IGNORECASE) for name, pattern in data["patterns"].items()}
        self._words = {name: [w.replace("_", " ") for w in words.split()] for name, words in data["words"].items()}
        self._finders: dict[tuple[str, ...], re.Pattern[str]] = {}

    def finder(self, *lists: str) -> re.Pattern[str]:
        """Finds the words of these lists in folded text."""
        if lists not in self._finders:
            words = [word for name in lists for word in self._words[name]]
            edge = r"\b" if self.wording["space"] else ""
            self._finders[lists] = re.compile(edge + any_of(words) + edge if words else "(?!)")
        return self._finders[lists]


@cache
def lexicon(language: str) -> Lexicon:
    return Lexicon(language)
