"""我 and 你 made names."""

import re

from language.labels import Slot
from language.retell.chinese.forms import PERSON, is_own, lacks_subject, split_lead, starts_with_adverb, tagged
from language.retell.parts import DATE, LISTENER, REPORTED, SPEAKER, Voice
from language.words import ZH

_PRONOUN = re.compile(
    rf"(?P<who>[我你咱])(?P<plural>们俩|们两个|们|俩)?(?P<self>自己)?(?:(?P<home>家(?![乡务长族教具伙]))|(?P<person>{PERSON}))?"
)
# Reported words after a comma.
PAUSED = "\ue804"
_CLAUSE = re.compile(f"([，{REPORTED}{PAUSED}]?)([^，{REPORTED}{PAUSED}]*)")
_ANOTHER_SUBJECT = re.compile("[你他她][^的]*$")
_KIN: dict[str, str] = ZH.table("kin")
_WORDS: dict[str, str] = ZH.table("frames")
_TOGETHER = re.compile(ZH.pattern("reciprocal"))
_SOMEBODY = re.compile(rf"[他她]|[和跟陪带]|我{PERSON}")
_DATE_FIRST = re.compile(rf"^([{DATE}]{ZH.pattern('times')}?)(?=[{SPEAKER}{LISTENER}])")
_DATE_SECOND = re.compile(rf"^{SPEAKER}([{DATE}]{ZH.pattern('times')}?)(?![的是起以之前后到至])")
# A name would run into the digits: Momo2026年.
_DATE_AFTER_NAME = re.compile(rf"(?<=[{SPEAKER}{LISTENER}])(?=[{DATE}](?P<since>起(?![床飞来])|以来)?)")


def third_person(text: str, voice: Voice, *, narrated: bool = False) -> str:
    """While the speaker stays the subject, 我 is left out or is 自己. A narrator's 你 is the speaker."""
    if narrated:
        return _with_dates_apart(re.sub("你(们?)", lambda you: SPEAKER + (_WORDS["others"] if you[1] else ""), text))
    written, speaking, reported = "", False, False
    for mark, clause in _CLAUSE.findall(text.replace(f"，{REPORTED}", PAUSED)):
        lead, rest = split_lead(clause)
        continues, reported = speaking, reported or mark in (REPORTED, PAUSED)
        speaking = is_own(clause) or (speaking and (lacks_subject(clause) or rest.startswith("说")))
        if continues and speaking and re.match("我(?![们俩]|自己)", rest):
            first_reported = written.endswith("说") if mark == REPORTED else reported and "自己" not in written
            rest = ("自己" if first_reported else "") + rest[1:]
        elif speaking and not reported and rest.startswith("我") and not re.match("我[们俩]", rest):
            rest = SPEAKER + rest[1:]
        written += {REPORTED: "", PAUSED: "，"}.get(mark, mark) + lead
        written = _with_names(written, rest, voice, whole=text, reflexive=speaking or reported)
    if not voice.lasting or voice.slot is Slot.AGE:
        written = _DATE_SECOND.sub(rf"\1{SPEAKER}", written)
    return _with_dates_apart(_DATE_FIRST.sub(r"\1，", written))


def _with_dates_apart(text: str) -> str:
    return _DATE_AFTER_NAME.sub(lambda found: "从" if found["since"] else "在", text)


def _with_names(written: str, clause: str, voice: Voice, *, whole: str, reflexive: bool) -> str:
    position = 0
    for found in _PRONOUN.finditer(clause):
        before, following = clause[: found.start()], clause[found.end() :]
        written += before[position:]
        position = found.end()
        # 叫我姐 is about no sister.
        is_title = before.endswith(("叫", "喊")) and not following and found["person"] in _KIN
        owns = bool(found["home"] or found["person"]) or (following.startswith("的") and not found["plural"])
        if found["who"] == "你":
            name = LISTENER + (_WORDS["others"] if found["plural"] and not owns else "")
        elif (found["plural"] or found["who"] == "咱") and not (found["home"] or found["person"]):
            name = _group(written, found, voice, whole)
        elif reflexive and SPEAKER in written + before and not found["self"] and not _ANOTHER_SUBJECT.match(before):
            name = "自己"
        else:
            name = ("，" if not owns and not _is_noun(following) and _is_topic(before, following) else "") + SPEAKER
        written += name + (found["self"] or "") + (found["person"] if is_title else _owned(found, following))
    return written + clause[position:]


def _is_topic(before: str, following: str) -> bool:
    """In 那个乐队我不听了 a name would read as part of the noun before it."""
    following = split_lead(following)[1]
    if not before or not (starts_with_adverb(following) or lacks_subject(following) or following[:1] == "是"):
        return False
    words = tagged(before)
    return words[-1][1][0] == "n" and not lacks_subject(words[-1][0]) and before[-1] not in "给让叫管找帮带送请问"


def _group(written: str, found: re.Match[str], voice: Voice, whole: str) -> str:
    with_listener = found["who"] == "咱" or voice.deed or voice.promises or "你" in whole
    if with_listener and not _SOMEBODY.search(written.replace(f"和{LISTENER}", "")):
        return _WORDS["both"] if SPEAKER in written and LISTENER in written else f"{SPEAKER}和{LISTENER}"
    if "俩" in found[0] or _TOGETHER.search(whole):
        return _WORDS["both"] if SPEAKER in written else f"{SPEAKER}和{_WORDS['someone']}"
    return _WORDS["others"] if SPEAKER + _WORDS["others"] in written else SPEAKER + _WORDS["others"]


def _owned(found: re.Match[str], following: str) -> str:
    if found["person"]:
        return "的" + _KIN.get(found["person"], found["person"])
    if found["home"]:
        if following.startswith(("有", "养", "没", "第")):
            return "家里"
        if following.startswith(("那", "这")) or (_is_noun(following) and not following.startswith(("人", "门", "楼"))):
            return "的"
        return (
            "家"
            if following.startswith(("里", "门", "楼", "附近"))
            else "的家"
            if not following.startswith("的")
            else ""
        )
    return ""


def _is_noun(text: str) -> bool:
    return bool(text) and tagged(text[:6])[0][1][0] == "n" and not lacks_subject(text)
