"""Moving a first-person clause out of the moment in which it was said."""

import re

from language.retell.english.forms import words_of
from language.retell.english.spelling import WORD
from language.retell.english.verbs import AUXILIARIES, can_be, forms, inflect, is_adverb
from language.retell.parts import DATE
from language.words import EN, any_of

_ADVERBS = rf"(?:{EN.pattern('adverbs')} |\w+ly )*"
_OWN = re.compile(rf"(?P<subject>.*?\b(?:I|[Ww]e) )(?P<adverbs>{_ADVERBS})(?P<verb>{WORD}) ?(?P<rest>.*)")
_UNDER_WAY = re.compile(rf"(?P<adverbs>{_ADVERBS})(?P<verb>\w+ing)\b ?(?P<rest>.*)")
_BACKSHIFT: dict[str, str] = EN.table("backshift")
_SHIFTABLE = re.compile(
    rf"(?P<governed>\b(?:to|me|us|a|the|(?:makes?|made|lets?|helps?|helped) \w+|{any_of(AUXILIARIES)}) {_ADVERBS})?"
    rf"\b(?P<verb>{any_of(_BACKSHIFT)})(?![\w'])"
)
_DESTINATIONS = EN.words("destinations")
_NOT_DOINGS = EN.words("not_orders")
_COMMON_VERBS = EN.words("common_verbs")
_REMARKS = EN.words("remarks")
_REACTION = re.compile(r"(?:so )?(?:sorry|glad|happy) (?:to hear|to see|you|for you)\b")
_INTENTIONS = EN.words("intentions")


def backshifted(text: str) -> str:
    """Because "I am tired" is true of its day only."""

    def shifted(found: re.Match[str]) -> str:
        before, verb = found["governed"] or "", found["verb"]
        return backshifted(before) + (verb if before and verb in ("have", "feel", "can", "will") else _BACKSHIFT[verb])

    return _SHIFTABLE.sub(shifted, text)


def is_under_way(text: str) -> bool:
    return bool(re.search(rf"\b(?:am|is|are) {_ADVERBS}\w+ing\b", text))


def is_standing(text: str) -> bool:
    """In the past tense, "I hate wind" would say that it is over."""
    own = _OWN.match(text)
    return bool(own and own["verb"] not in _BACKSHIFT and own["subject"] in ("I ", "we "))


def is_remark(text: str) -> bool:
    """As in "I see why" or "I bet it hurt", where what the speaker did was to say so."""
    own = _OWN.match(text)
    if not own or own["subject"] != "I ":
        return False
    return (own["verb"] in _REMARKS and not own["adverbs"]) or bool(_REACTION.match(own["rest"]))


def is_past(text: str) -> bool:
    own = _OWN.match(text)
    return bool(own and (own["verb"] in ("have", "did", "was") or "VBD" in forms(own["verb"])))


def planned(text: str) -> str | None:
    """A plan of the speaker's in words that stay true after its date, or None if it is no such thing."""
    own = _OWN.match(text)
    if not own or "not" in own["adverbs"]:
        return None
    subject, verb, rest = own["subject"] + own["adverbs"], own["verb"], own["rest"]
    if verb in ("will", "shall", "won't"):
        return f"{subject}planned {_infinitive(verb, rest)}"
    if verb in _INTENTIONS and rest.startswith("to "):
        return f"{subject}{inflect(verb, 'VBD')} {rest}"
    if verb in ("am", "are"):
        doing = _UNDER_WAY.match(re.sub(r"^(?:off|about) to ", "going to ", rest))
        if not doing or "VBG" not in forms(doing["verb"]):
            return None
        verb, rest = inflect(doing["verb"], "VB"), doing["rest"]
        to_do = rest.startswith("to ") and _is_verb(rest[3:])
        if verb in _INTENTIONS | {"think"} and not (to_do and verb == "plan"):
            return None
        what = rest if to_do and verb in ("go", "plan") else f"to {verb} {rest}"
        return f"{subject}planned {'not ' if 'not' in doing['adverbs'] else ''}{what}".strip()
    if verb == "have" or (verb == "got" and re.search(f"[{DATE}]", rest)):
        rest = rest.removeprefix("got ")
        if rest.startswith(("to ", "tickets", "a ticket")):
            return f"{subject}had {rest}"
        return None if forms(rest.partition(" ")[0]) == {"VBD", "VBN"} else f"{subject}was due to have {rest}"
    if verb not in AUXILIARIES and forms(verb) <= {"VB", "VBP"} and verb not in _NOT_DOINGS:
        return f"{subject}was due to {verb} {rest}".strip()
    return None


def foreseen(text: str) -> str:
    """What is to come, as reported afterwards."""
    if re.search(f"[{DATE}]", text):
        text = re.sub(r"\b(?:am|is|are)\b(?! (?:going|due|not|supposed)\b)", "would be", text, count=1)
    return backshifted(text)


def promised(text: str) -> str | None:
    own = _OWN.match(text.replace(" am going to ", " will ").replace(" am not going to ", " won't "))
    if not own or own["subject"] != "I " or own["verb"] not in ("will", "shall", "won't"):
        return None
    return f"I promised {_infinitive(own['verb'], own['rest'])}"


def acted(text: str) -> str | None:
    """A stage direction, as in "waves and sits down", with the speaker for its subject."""
    words = text.removeprefix("I ").split(" ")
    first = next((at for at, word in enumerate(words) if not is_adverb(word.lower())), 0)
    words[0] = words[0].lower()
    verb = words[first].strip(",")
    tags = forms(verb)
    if not tags and (verb != verb.rstrip("s") + "s" or can_be(verb, "NOUN")):
        return None
    # "Slow clap" and "hand on heart" have no verb.
    if "VB" in tags and "VBD" not in tags and not text.startswith("I ") and _starts_phrase(verb, words[first + 1 :]):
        return None
    if "VBG" in tags and "VB" not in tags:
        return "I was " + " ".join(words)
    for at, word in enumerate(words):
        bare = word.strip(",")
        joined = at > first and (words[at - 1] in ("and", "then") or words[at - 1].endswith(","))
        is_next = joined and forms(bare) & tags & {"VB", "VBZ"} and _is_verb(" ".join(words[at:]), "VBZ" in tags)
        if (at == first and "VBD" not in tags) or is_next:
            words[at] = word.replace(bare, inflect(bare, "VBD"))
    return "I " + " ".join(words).replace(" doesn't ", " didn't ")


def _starts_phrase(word: str, rest: list[str]) -> bool:
    if not rest or word in _COMMON_VERBS:
        return False
    if rest[0] in ("on", "in", "over"):
        return can_be(word, "NOUN")
    return can_be(word, "ADJ") and can_be(rest[0], "NOUN")


def _infinitive(modal: str, rest: str) -> str:
    negation = re.match(r"(never|not) ", rest)
    if negation:
        return f"{negation[1]} to {rest[negation.end() :]}"
    return f"not to {rest}" if modal == "won't" else f"to {rest}"


def _is_verb(text: str, any_form: bool = False) -> bool:
    """Tells "going to sing" from "going to work" and "going to Bath"."""
    words = [word for word in words_of(text) if not is_adverb(word)]
    if not words or text[0].isupper():
        return False
    if words[0] in _DESTINATIONS:
        return words[1:2] in (["on"], ["out"], ["up"])
    return any_form or "VB" in forms(words[0])
