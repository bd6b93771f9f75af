"""The people and places that a clause names, as far as its form shows."""

import re

from language.retell.chinese.forms import PERSON, tagged
from language.retell.english.verbs import is_known
from language.script import HAN
from language.words import EN, ZH, aligned

_ENGLISH_PERSON = rf"(?:{EN.pattern('person_kinds')} )*{EN.pattern('persons')}s?"
_NAME = r"[A-Z][a-z]+(?:[ -][A-Z][a-z]+){0,2}"
_NOT_NAMES = EN.words(
    "noises", "openers", "asides", "subjects", "subordinators", "prepositions", "determiners", "not_names"
) | {name.lower() for name in EN.table("dates")["month_names"]}
_LEAD = rf"\W*(?:(?i:{EN.pattern('noises', 'openers')}\b|{ZH.pattern('openers')})\W*)*"
_ENGLISH_SUBJECT = re.compile(
    rf"{_LEAD}(?:(?i:(?:my|our|the|that|this) (?P<person>{_ENGLISH_PERSON})(?:['’]s)?\b)(?:,? (?P<called>{_NAME}))?"
    rf"|(?i:(?P<parent>{EN.pattern('parents')})\b)|(?P<name>{_NAME})(?= (?:is|has|was|can|does|\w+s)\b|['’]s ))"
)
_CHINESE_NAME = rf"[老小阿][{ZH.table('patterns')['surnames']}]"
_CHINESE_SUBJECT = re.compile(
    rf"{_LEAD}(?:[我俺咱]们?[家的]?(?:那个?|有个|一个)?(?P<own>{PERSON})"
    rf"|(?:隔壁|那个|楼[上下]的?)?(?P<bare>{_CHINESE_NAME}|(?=[{HAN}]{{2}}){PERSON}(?<=[{HAN}]{{2}})))"
)
_ENGLISH_PEOPLE = re.compile(
    rf"\b(?i:(?:my|our|your|the) (?P<person>{_ENGLISH_PERSON}))\b(?:,? (?P<called>{_NAME}))?"
    rf"|\b(?:with|met|told|asked|called|helped|saw|married|visited|gave) (?P<name>{_NAME})\b"
)
_CHINESE_PEOPLE = re.compile(
    rf"[我你]们?[家的]?(?P<own>{PERSON})|(?:^|[和跟陪给帮找见被替带]了?)(?P<bare>{_CHINESE_NAME}|(?=..){PERSON}(?<=..))"
)
_ENGLISH_PLACE = re.compile(
    rf"\b(?:(?:in|at|near|(?:went|moved|flew|drove|trip|going|go|back|off|moving) to) "
    rf"(?:the )?(?P<named>{_NAME})\b(?!['’])"
    rf"|(?:in|at|to) (?:the|a|my|your) (?P<common>{EN.pattern('places')})\b)"
)
_CHINESE_PLACE = re.compile(
    rf"(?<![现正实存过失])[在去到回]了?(?P<place>(?:(?![在去到回的了和我你是个])[{HAN}]){{0,4}}{ZH.pattern('places')})"
)
_AFTER_GOING = re.compile(rf"[在去到回]了?([{HAN}]{{2,6}})")


def subject_of(text: str) -> str:
    """The third person whom a clause is about, or ""."""
    if found := _ENGLISH_SUBJECT.match(text):
        name = found["called"] or found["person"] or found["parent"] or found["name"]
        return name if not found["name"] or _is_name(name, opens=True) else ""
    found = _CHINESE_SUBJECT.match(aligned(text))
    return text[slice(*found.span(found.lastgroup or 0))] if found else ""


def people_in(text: str) -> list[str]:
    english = (found["called"] or found["person"] or found["name"] for found in _ENGLISH_PEOPLE.finditer(text))
    chinese = (text[slice(*found.span(found.lastgroup or 0))] for found in _CHINESE_PEOPLE.finditer(aligned(text)))
    named = (subject_of(text), *english, *chinese)
    return [name for name in dict.fromkeys(named) if name and _is_name(name)]


def place_in(text: str) -> str:
    for found in _ENGLISH_PLACE.finditer(text):
        if found["common"] or _is_name(found["named"]):
            return found["common"] or found["named"]
    plain = aligned(text)
    if (place := _CHINESE_PLACE.search(plain)) and len(place["place"]) > 1:
        return text[slice(*place.span("place"))]
    for going in _AFTER_GOING.finditer(plain):
        word, tag = tagged(going[1])[0]
        if tag == "ns" and len(word) > 1:
            return text[going.start(1) : going.start(1) + len(word)]
    return ""


def _is_name(words: str, *, opens: bool = False) -> bool:
    """Any word has a capital at the start of a sentence, so there it must not be in the dictionary."""
    first = words.split()[0].lower()
    return first not in _NOT_NAMES and not (opens and is_known(first))
