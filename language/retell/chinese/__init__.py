"""Retelling Chinese."""

import re
from itertools import accumulate

from language.retell.chinese.forms import PERSON, tagged
from language.retell.chinese.persons import third_person
from language.retell.chinese.questions import complete
from language.retell.chinese.statements import state
from language.retell.parts import QUOTE, Shelf
from language.words import ZH, any_of

__all__ = ["complete", "prepare", "state", "third_person"]

_NOT_PRONOUNS: dict[str, str] = ZH.table("not_pronouns")
_NOT_PRONOUN = re.compile(any_of(_NOT_PRONOUNS))
_OTHER_PRONOUNS = [(re.compile(pattern), plain) for pattern, plain in ZH.table("pronouns").items()]
_CITED = re.compile(
    "(" + ZH.table("patterns")["cited"].replace("PERSON", PERSON) + r") *(?=[^。！!\n]*[我你])([^。！!\n]+)"
)


def prepare(text: str, shelf: Shelf) -> str:
    """With one word for each person. Other people's pronouns, and what only looks like one, are put out of reach."""
    text = _CITED.sub(lambda found: found[1] + shelf.put(f"“{shelf.restore(found[2], QUOTE)}”", QUOTE), text)
    for pattern, plain in _OTHER_PRONOUNS:
        text = pattern.sub(plain, text)
    if not _NOT_PRONOUN.search(text):
        return text
    # 来自我家 has no 自我 in it.
    starts = {0, *accumulate(len(word) for word, _ in tagged(text))}
    return _NOT_PRONOUN.sub(
        lambda found: (
            shelf.put(_NOT_PRONOUNS[found[0]].format(found[0]), QUOTE) if found.start() in starts else found[0]
        ),
        text,
    )
