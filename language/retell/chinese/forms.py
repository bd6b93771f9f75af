"""Whose a Chinese clause is."""

import re

from language.retell.parts import DATE
from language.words import ZH

# What may come before a subject.
LEAD = re.compile(rf"(?:[{DATE}](?![的是])|{ZH.pattern('times', 'conjunctions')}(?!的))*")
PERSON = rf"(?:(?:[大二三小老]|前|亲)?(?!{ZH.pattern('not_persons')}){ZH.pattern('persons')})"
_OWN = re.compile(rf"我(?![的家们俩]|{PERSON}|[这那](?![就么样次才回几两些辈]))|我们(?![的家]|{PERSON})|我俩")
_ADVERBS = re.compile(rf"{ZH.pattern('adverbs')}*")
_ADVERB = re.compile(ZH.pattern("adverbs"))
_PREDICATE = re.compile(ZH.pattern("predicates"))
_IMPERSONAL = re.compile(ZH.pattern("impersonal"))
# Subjects that begin like a verb: 向导, 装修队, 卖花的那位, 判决下来了.
_SUBJECT = re.compile(rf"{PERSON}|..[队员](?=[把给被又都也])|[^了]{{2,}}的那位|[^被把给]{{2,3}}下来了$")
_ASPECT = re.compile("[了过着完到]")
_RESULT = re.compile("[了过着完到出见自好去来上下开回成掉]")
_VERBS_OF_COMPOUNDS = ZH.words("compound_verbs")


def split_lead(clause: str) -> tuple[str, str]:
    lead = LEAD.match(clause)
    assert lead
    return lead[0], clause[lead.end() :]


def is_own(clause: str) -> bool:
    """Whether 我 is its subject."""
    return bool(_OWN.match(split_lead(clause)[1]))


def starts_with_adverb(clause: str) -> bool:
    return bool(_ADVERB.match(clause))


def is_noun_phrase(text: str) -> bool:
    return len(text) <= 6 and all(tag[0] in "nab" for _, tag in tagged(text)) and not lacks_subject(text)


def lacks_subject(clause: str) -> bool:
    """Whether it starts with something that a person does or feels."""
    rest = split_lead(clause)[1]
    adverbs = _ADVERBS.match(rest)
    assert adverbs
    core = rest[adverbs.end() :]
    if not core or _IMPERSONAL.match(core) or _IMPERSONAL.match(rest) or _SUBJECT.match(core):
        return False
    # 总督 only starts like an adverb.
    if adverbs[0] and (opening := tagged(rest[:6])[0])[1] == "n" and len(opening[0]) > len(adverbs[0]) == 1:
        return False
    (word, tag), *others = tagged(core[:12])
    if tag[0] == "n" and len(word) > 1 and not _ASPECT.match(core, len(word)) and not _ASPECT.match(core, 1):
        return bool((whole := _PREDICATE.match(core)) and whole.end() >= len(word)) or word[0] in _VERBS_OF_COMPOUNDS
    if _PREDICATE.match(core) or (len(word) == 1 and _ASPECT.match(core, 1) and tag[0] not in "rx"):
        return True
    # 抢课系统又崩了: the verb is part of a name for something.
    is_name = len(word) > 1 and others and (_ADVERBS.fullmatch(others[0][0]) or others[0][0] == "只有")
    if len(word) == 2 and others and not adverbs[0] and not _RESULT.match(word, 1):
        is_name = is_name or (others[0][1][0] in "nv" and len(others[0][0]) > 1)
    return tag in ("v", "vg") and not is_name


def tagged(text: str) -> list[tuple[str, str]]:
    import rjieba

    words: list[tuple[str, str]] = rjieba.tag(text, False)
    return words
