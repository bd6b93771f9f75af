"""Whose voice a text is in."""

import re

from characters.macros import without_macros
from language.script import folded

_FIRST_PERSON = re.compile(
    r"(?<![自忘无敌])我|咱|俺|吾|老子|老娘|老夫|老身|在下|妾身|奴家|朕|寡人|小女子|本(?:座|宫|王|尊|大爷|小姐|姑娘|少爷|公主)"
    r"|贫[僧道尼]|(?<![a-z])(?:i|me|my|mine(?=[.,!?]|$)|myself|we|our)(?![a-z])"
)
_SECOND_PERSON = re.compile(r"[你您妳]|(?<![a-z])(?:you|your|yours|yourself|u|ur)(?![a-z])", re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]{0,2000}"|“[^”]{0,2000}”|「[^」]{0,2000}」')
_SCRIPT = re.compile(r"(?:\{\{(?:char|user)\}\}|<(?:bot|char|user)>)\s*:")
_QUESTION = re.compile(r"(?:^|\s)[\[【]?(?:q|question|问|问题|提问)\s?\d*\s?[:\]】]")
_ANSWER = re.compile(r"(?:^|[\s?。.!,;])[\[【]?(?:a|answer|答|回答|答案)\s?\d*\s?[:\]】]")
# "Charles I", "World War I": a numeral, not a speaker.
_NUMERAL = re.compile(r"\b(?!(?:And|But|So|Then|When|If|Now|Once|Yes|No)\b)(?<=[a-z] )[A-Z][a-z]+ I\b")


def is_first_person(text: str) -> bool:
    """She speaks of herself. An "I" in a quotation or a scripted dialogue is not the narrator's."""
    if _SCRIPT.search(folded(text)):
        return False
    spoken = without_macros(text)
    narration = _QUOTED.sub("", spoken).strip() or spoken
    return bool(_FIRST_PERSON.search(folded(_NUMERAL.sub("", narration))))


def speaks_to_listener(text: str) -> bool:
    return bool(_SECOND_PERSON.search(text))


def is_question_and_answer(text: str) -> bool:
    plain = folded(text)
    question = _QUESTION.search(plain)
    return bool(question and _ANSWER.search(plain, question.end()))
