"""Subjects that the speaker shares, as in "Ivo and I"."""

import re

from language.retell.english.verbs import can_be, forms
from language.words import EN

_BARE_NOUNS = EN.words("bare_nouns")
_PLURAL_VERB = re.compile(r"(?:are|were|both)\b")
_PERSON = (
    rf"(?:(?i:my|our|your|the|a|some) (?:\w+ ){{0,2}}?{EN.pattern('persons', 'animals')}s?(?: [A-Z][a-z]+)?"
    rf"|(?i:he|she|you|him|her)|(?!(?i:{EN.pattern('openers', 'asides', 'not_names')})\b)[A-Z][a-z]+(?: [A-Z][a-z]+)?)"
)
# Only where a clause must begin: "I rang Ivo and I left" has no such subject.
_JOINT_SUBJECT = re.compile(
    rf"(?P<lead>(?:^|[.!?;] )(?i:(?:(?!I |we |my )\w+ ){{0,3}}\w+, |and |today |yesterday |(?:last|this|next) \w+ )??"
    rf"|\b(?i:{EN.pattern('before_subjects')}) )(?i:both )?"
    rf"(?P<others>(?:(?i:my) \w+, )*{_PERSON}) and (?:I|me) (?!am\b|was\b)"
)


def speaker_first(text: str) -> str:
    """As "I and Ivo", the subject is not split into two clauses, and "my" follows its owner."""
    return _JOINT_SUBJECT.sub(_turned, text)


def _names_somebody(words: str) -> bool:
    """Any word has a capital at the start of a sentence: "Tired and I want my bed"."""
    return not (can_be(words, "ADJ") or forms(words) & {"VBD", "VBG"} or words in _BARE_NOUNS)


def _turned(subject: re.Match[str]) -> str:
    if not _names_somebody(subject["others"].lower()) and not _PLURAL_VERB.match(subject.string, subject.end()):
        return subject[0]
    others = re.sub(
        r"^(?:My|Our|Your|The|A|Some|He|She|You|Him|Her)\b", lambda word: word[0].lower(), subject["others"]
    )
    return f"{subject['lead']}I and {others.replace(', ', ' and ')} "
