"""Retelling English."""

import re

from language.retell.english.persons import third_person
from language.retell.english.questions import complete
from language.retell.english.spelling import standard
from language.retell.english.statements import state
from language.retell.english.subjects import speaker_first
from language.retell.parts import QUOTE, Shelf
from language.words import EN

__all__ = ["complete", "prepare", "state", "third_person"]

_CAPITALISED = rf"(?:[A-Z][a-z']+|{EN.pattern('title_joints')}(?= [A-Z]))"
_TITLE = re.compile(rf"(?<=[a-z] )[A-Z][a-z']+(?: {_CAPITALISED})+")
# Between a subject and its verb: "I, for one, agree", "I really, really do".
_INTERRUPTION = re.compile(r"(?<=\bI)(?:, [a-z ]{1,15},| myself)(?= )|(?<=\bI)( \w+),(?=\1\b)")
_PRONOUN = re.compile(r"\b(?:Me|My|You|Your|Us|We|Our)\b")


def prepare(text: str, shelf: Shelf) -> str:
    """In standard spelling, with titles such as Stand By Me put out of reach."""
    text = _TITLE.sub(lambda title: shelf.put(f"“{title[0]}”", QUOTE) if _PRONOUN.search(title[0]) else title[0], text)
    return speaker_first(_INTERRUPTION.sub("", standard(text)))
