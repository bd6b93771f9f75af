"""Which language a text is in, and one spelling for comparing texts."""

import re
import unicodedata
from functools import cache
from typing import Any

LANGUAGES = ("zh", "en")
HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"

_HAN_CHARACTER = re.compile(f"[{HAN}]")
_LATIN_WORD = re.compile("[A-Za-z]+")


def language_of(text: str, default: str = "en") -> str:
    """Chinese speakers mix in English words far more than the reverse, so one character counts as one word."""
    characters, words = len(_HAN_CHARACTER.findall(text)), len(_LATIN_WORD.findall(text))
    if not characters and not words:
        return default
    return "zh" if characters >= words else "en"


def simplified(text: str) -> str:
    return _converter("t2s").convert(text) if _HAN_CHARACTER.search(text) else text


def traditional(text: str) -> str:
    return _converter("s2t").convert(text) if _HAN_CHARACTER.search(text) else text


def folded(text: str) -> str:
    """The same for Traditional and Simplified, full and half width, upper and lower case."""
    return simplified(unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))


@cache
def _converter(direction: str) -> Any:
    from opencc import OpenCC

    return OpenCC(direction)
