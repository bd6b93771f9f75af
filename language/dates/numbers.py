"""Numbers in digits, English words or Chinese numerals."""

import re

from language.words import EN, any_of

_CARDINALS = {word: n for n, word in enumerate(EN.table("numbers")["units"].split(), 1)}
_TENS = {word: 10 * n for n, word in enumerate(EN.table("numbers")["tens"].split(), 2)}
_ODD_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_ODD_ORDINALS |= {"nine": "ninth", "twelve": "twelfth"}
ORDINALS = {_ODD_ORDINALS.get(word, re.sub("y$", "ie", word) + "th"): n for word, n in (_CARDINALS | _TENS).items()}
_WORDS = _CARDINALS | _TENS | ORDINALS | {"a": 1, "an": 1}
_DIGITS = dict(zip("零一二三四五六七八九", range(10), strict=True)) | {"〇": 0, "两": 2}
_POWERS = {"十": 10, "百": 100, "千": 1000}

ENGLISH_NUMBER = rf"(?:\d{{1,6}}|(?:{any_of(_TENS)}[- ])?{any_of(_CARDINALS)}|{any_of(_TENS)})"
ENGLISH_ORDINAL = rf"(?:\d{{1,6}}(?:st|nd|rd|th)|(?:{any_of(_TENS)}[- ])?{any_of(ORDINALS)})"
CHINESE_DIGITS = "零〇一二两三四五六七八九十百千万"
CHINESE_NUMBER = rf"(?<![\d.{CHINESE_DIGITS}])(?:\d{{1,6}}|[{CHINESE_DIGITS}]{{1,8}})"


def number(words: str) -> int:
    if digits := re.match(r"\d+", words):
        return int(digits[0])
    if words.isascii():
        return sum(_WORDS[word] for word in re.split("[- ]", words))
    total = pending = 0
    for character in words:
        if character == "万":
            total, pending = (total + pending or 1) * 10_000, 0
        elif character in _POWERS:
            total, pending = total + (pending or 1) * _POWERS[character], 0
        else:
            pending = pending * 10 + _DIGITS[character]
    return total + pending
