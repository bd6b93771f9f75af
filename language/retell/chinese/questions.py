"""Short answers completed from their question."""

import re

from language.dates.numbers import CHINESE_DIGITS
from language.labels import Slot
from language.retell.chinese.forms import PERSON, is_noun_phrase, is_own, lacks_subject, split_lead, tagged
from language.retell.parts import Piece, Voice
from language.words import ZH

LONGEST_SHORT_ANSWER = 12

_FRAMES: dict[str, str] = ZH.table("frames")
ASKED = _FRAMES["answer"].partition("{")[0]
_TEMPLATES: dict[str, str] = ZH.table("answers")
# These say more than the question's own words would: 怎么称呼
_TEMPLATE_FIRST = (Slot.NAME, Slot.NICKNAME, Slot.AGE, Slot.BIRTHDAY, Slot.ORIGIN, Slot.HOME)
_END = r"[啊呀的哦呢啦哈]*(?:\W|$)"
_YES = re.compile(rf"\W*{ZH.pattern('yes')}+{_END}")
_NO = re.compile(rf"\W*{ZH.pattern('no')}+{_END}")
_EITHER_WAY = re.compile(r"(?P<verb>\w{1,2})[不没](?P=verb)")
_GAP = re.compile(rf"(?:{ZH.pattern('question_words')})(?P<measure>(?<![谁么啥])[个只口岁点号年天次位条本所家])?")
_CLOSING = re.compile(r"(?:[吗么嘛](?<!什么)|(?<=了)没有?|(?<=过)没有?|不|[呀啊呢吧呐啦]|来着)+$")
_RELATIVE = re.compile(rf"[跟和]?我的?{PERSON}")
_HAVING = re.compile("我?有(?:什么|啥)(?P<kind>.+)")
_NUMBER = re.compile(rf"[\d{CHINESE_DIGITS}]+")
_TURNED = str.maketrans("我你", "你我")
_ADVERBS = re.compile(rf"(?:{ZH.pattern('times')}|现在|平时|一般|也|还|真的)*")


def complete(said: str, pieces: list[Piece], question: Piece, voice: Voice) -> list[Piece] | None:
    """The answer as statements that need no question, or None if it needs none. `said` is the answer as typed."""
    if any(_is_whole(piece.text) for piece in pieces[:2]):
        return None
    turned = question.text.translate(_TURNED)
    stem = _CLOSING.sub("", turned)
    answer = pieces[0].text if pieces else ""
    is_polar = "还是" not in stem and (_EITHER_WAY.search(stem) or (stem != turned and not _GAP.search(stem)))
    if is_polar and (agrees := _agrees(said, answer, stem)) is not None:
        echoed = len(answer) <= 3 and (
            answer.lstrip("不没").rstrip("了过的") in stem or _YES.match(answer) or _NO.match(answer)
        )
        more = pieces[1:] if echoed else pieces
        statement = _polar(stem, agrees)
        reply = answer if echoed and answer else "是" if agrees else "不"
        return [Piece(statement or _asked(turned, reply)), *more]
    if not answer or len(answer) > LONGEST_SHORT_ANSWER or pieces[0].action or "你" in answer:
        return None
    if voice.slot is Slot.AGE and _NUMBER.search(answer):
        return [Piece(from_slot(answer, voice) or answer), *pieces[1:]]
    if not _is_thing(answer, voice) and not _RELATIVE.fullmatch(answer):
        return None
    filled = _filled(stem, answer)
    statement = (None if _template_says_more(stem, voice) else filled) or from_slot(answer, voice) or filled
    return [Piece(statement or _asked(turned, answer)), *pieces[1:]]


def from_slot(answer: str, voice: Voice) -> str | None:
    if voice.slot is Slot.AGE:
        return (
            "我" + re.sub(rf"({_NUMBER.pattern})(?=[了，]?$)", r"\1" if "岁" in answer else r"\1岁", answer)
            if _NUMBER.search(answer)
            else None
        )
    template = _TEMPLATES.get(
        Slot.IDENTITY if voice.slot is Slot.ORIGIN and answer.endswith("人") else voice.slot or ""
    )
    return template.format(answer) if template else None


def _is_whole(answer: str) -> bool:
    return is_own(answer) or ("我" in answer and len(answer) > 3 and not _RELATIVE.fullmatch(answer))


def _template_says_more(stem: str, voice: Voice) -> bool:
    """Not where it would say something else: a workplace is no job, and 忌口 is no allergy."""
    if voice.slot is Slot.JOB:
        return "在哪" not in stem
    return "过敏" in stem if voice.slot is Slot.ALLERGY else voice.slot in _TEMPLATE_FIRST


def _is_thing(answer: str, voice: Voice) -> bool:
    words = tagged(answer)
    if any(tag in ("d", "ul") or word in ("不", "没", "是") for word, tag in words[1:]) and len(answer) > 3:
        return False
    if re.match("[不没叫姓是在有住]|免贵|.*外号|.*不[得了]", answer):
        return False
    return len(answer) <= 2 or not lacks_subject(answer) or voice.slot in (Slot.NAME, Slot.NICKNAME)


def _agrees(said: str, answer: str, stem: str) -> bool | None:
    if _NO.match(said):
        return False
    if _YES.match(said):
        return True
    echo = answer.lstrip("不没").rstrip("了过的")
    if echo and len(echo) <= 2 and echo in stem and lacks_subject(echo):
        return answer[0] not in "不没"
    return None


def _polar(stem: str, agrees: bool) -> str | None:
    stem = _EITHER_WAY.sub(r"\g<verb>", stem.replace("是不是", ""))
    if "我" not in stem and not lacks_subject(stem) and not stem.startswith("是"):
        return None
    stem = stem if "我" in stem else "我" + stem
    if agrees:
        return stem
    # 不 to 你不吃辣吗 can mean either.
    if not is_own(stem) or re.search("[不没]", stem):
        return None
    lead, rest = split_lead(stem)
    adverbs = _ADVERBS.match(rest, 1)
    assert adverbs
    subject, predicate = rest[: adverbs.end()], rest[adverbs.end() :]
    if not lacks_subject(predicate) and not predicate.startswith("是"):
        return None
    if predicate.startswith("有") or re.search("[了过]", predicate):
        return f"{lead}{subject}没{predicate.replace('了', '')}"
    return f"{lead}{subject}不{predicate}"


def _filled(stem: str, answer: str) -> str | None:
    """The question's own words, with the answer where the gap is."""
    gap = _GAP.search(stem)
    if not gap or re.search("为什么|为啥|怎么|干嘛|干什么|干啥", stem):
        return None
    if having := _HAVING.fullmatch(stem):
        kind = having["kind"]
        return _FRAMES["having"].format(kind=kind if "的" in kind else "的" + kind, answer=answer)
    before, after = stem[: gap.start()], stem[gap.end() :]
    if before.endswith(("跟", "和")):
        answer = answer.lstrip("跟和")
    if gap[0] == "哪" and not _NUMBER.match(answer):
        after = re.sub("^一[口种款样类家位]", "", after)
    if gap["measure"] and _NUMBER.fullmatch(answer):
        answer += gap["measure"]
    elif _names_a_kind(before, gap[0], after) and not _NUMBER.match(answer):
        after = "" if is_noun_phrase(after) else after[len(tagged(after)[0][0]) :]
    statement = before + answer + after
    return statement if "我" in statement else "我" + statement if lacks_subject(stem) else None


def _names_a_kind(before: str, gap: str, after: str) -> bool:
    """The 颜色 of 什么颜色, which the answer stands in for too. Not the 过敏 of 对什么过敏."""
    if not after or re.fullmatch("谁|哪[里儿]?", gap) or before.endswith(("对", "跟", "和", "给", "被")):
        return False
    return is_noun_phrase(after) or (tagged(after)[0][1][0] == "n" and not lacks_subject(after))


def _asked(question: str, answer: str) -> str:
    return _FRAMES["answer"].format(question=question, answer=answer)
