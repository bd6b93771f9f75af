"""Chinese clauses as one first-person statement of what was said or done."""

import re
from itertools import groupby

from language.labels import Act, Deed, Slot
from language.retell.chinese.forms import (
    PERSON,
    is_noun_phrase,
    is_own,
    lacks_subject,
    split_lead,
    starts_with_adverb,
    tagged,
)
from language.retell.chinese.questions import ASKED, from_slot
from language.retell.parts import DATE, QUOTE, REPORTED, Piece, Rewrites, Voice
from language.script import HAN
from language.words import ZH

_FRAMES: dict[str, str] = ZH.table("frames")
_REWRITES = Rewrites(ZH)
_PARTICLES = "".join(ZH.words("particles"))
_SPACE = re.compile(rf"(?<=[{HAN}{DATE}{QUOTE}])(?: +(?=[{HAN}{DATE}])| ?[,，] *)")
_OPENING_LINK = re.compile("^(?:但是?|不过|可是|而且|然后|所以|另外)")
# What comes after the subject that is put back, rather than before.
_LONG_SPAN = re.compile("现在|目前|平时|从小|小时候|以前|之前|以后")
_INTENDS = re.compile(rf"^(?:{ZH.pattern('intentions')})+")
_UNPLANNED = re.compile(ZH.pattern("unplanned"))
_PROMISING = re.compile(ZH.table("patterns")["promising"])
_UNREAL = re.compile(ZH.table("patterns")["unreal"])
_QUESTION_WORD = re.compile(r"[吗呢谁哪几啥么]|(\w)[不没]\1")
# The speaker as an owner, which leaves the subject open: 陪我妈去了医院.
_OWNER = re.compile(rf"(?<=[把和跟陪给帮带替被送接找了])我(?=[家的]|{PERSON})|(?<=[和跟陪])我(?=\w{{1,3}}{PERSON})")
_REQUEST = re.compile(rf"[给替帮]我(?![们俩家]|{PERSON}|[^，]*[了的过])")
# 下毒的是师兄, 送礼真是件难事: what looks like a deed is the subject.
_DEFINES = re.compile("[^真目]的(?:多半|肯定|就|都|不)?是|...[真就也]是一?[件种门]")
_NAMING = re.compile("我(?:的?名字)?(?:就?叫|是)")
_DONE = re.compile("[了过]|给你|送你|帮你|替你")


def state(pieces: list[Piece], voice: Voice) -> str:
    told: list[str] = []
    for action, group in groupby(pieces, lambda piece: piece.action):
        if action:
            told += [_done(piece.text) for piece in group]
        else:
            told.append(_said(list(group), voice, before="".join(told)))
    return "，".join(told).replace("？，", "？")


def _done(action: str) -> str:
    action = _REWRITES.first(action, "note") or _SPACE.sub("，", action)
    return action if is_own(action) else "我" + action


def _said(pieces: list[Piece], voice: Voice, *, before: str) -> str:
    if len(pieces) > 1 and not voice.deed and _asks(pieces[-1]):
        pieces = pieces[:-1]
    clauses = [clause for piece in pieces if (clause := _cleaned(piece, voice))]
    if not clauses:
        return _FRAMES["say"]
    if clauses[0].startswith(ASKED):
        return "，".join(clauses)
    clauses[0] = _spelled_out(_OPENING_LINK.sub("", clauses[0]) or clauses[0], voice)
    if voice.promises:
        return _promise(clauses)
    for at, clause in enumerate(clauses):
        if done := _REWRITES.first(clause, voice.deed):
            rest = "，".join(clauses[:at] + clauses[at + 1 :])
            return f"{done}，说{REPORTED}{rest}" if rest else done
    first, body = clauses[0], "，".join(clauses)
    if voice.deed in _FRAMES and not (voice.deed is Deed.THREAT and is_own(first) and "了" in first):
        return _framed(voice.deed, body, before)
    if _asks(pieces[0]) and len(clauses) == 1:
        return _framed("ask", body)
    if _REQUEST.match(first) and not before:
        return _FRAMES["request"] + body
    # The speaker may already go by that name, and "Momo叫Momo" says nothing.
    if voice.slot is Slot.NAME and _NAMING.match(first):
        return _framed("say", body)
    own = first if is_own(first) else _with_subject(first, voice)
    if voice.act is Act.PLAN:
        plan = _planned(own) if own else None
        return "，".join([plan, *clauses[1:]]) if plan else _framed("say", body)
    is_done = voice.deed is not Deed.CARE and _DONE.search(first)
    if before or voice.act not in (Act.FACT, Act.FIX, Act.EVENT, Act.STATE) or (voice.deed and not is_done):
        return _framed("tell" if voice.deed or voice.act is Act.ADVICE else "say", body, before)
    is_news = is_own(first) or (own and (voice.lasting or "了" in first or first.startswith("想")))
    if not is_news and _UNREAL.search(body):
        return _framed("say", body)
    if own:
        return "，".join([own, *clauses[1:]])
    has_speaker = "我" in first or any(is_own(clause) for clause in clauses[1:2])
    return body if has_speaker and not (voice.act is Act.STATE and first[0] != "我") else _framed("say", body)


def _cleaned(piece: Piece, voice: Voice) -> str:
    """A question that only its mark makes one keeps the mark: 这也叫剑？"""
    clause = _REWRITES.every(_SPACE.sub("，", _without_particles(piece.text, voice)))
    return clause + "？" if clause and piece.asks and not _QUESTION_WORD.search(clause) else clause


def _spelled_out(clause: str, voice: Voice) -> str:
    """A bare name, age or thing, with the verb that its slot implies."""
    if named := _REWRITES.first(clause, voice.slot):
        return named
    value = clause.removeprefix("我")
    if voice.slot is Slot.NAME:
        is_bare = (
            len(value) <= 4 and not re.search("[叫姓是的名]", value) and (value == clause or not lacks_subject(value))
        )
    elif voice.slot is Slot.BIRTHDAY:
        value = value.removeprefix("是")
        is_bare = len(value) <= 7 and "生" not in value and bool(re.search(rf"[{DATE}\d月节]", value))
    elif voice.slot is Slot.AGE:
        is_bare = not re.match("[他她它你]", value)
    else:
        is_bare = value == clause and is_noun_phrase(value) and "过敏" not in value
    return from_slot(value, voice) or clause if is_bare and "我" not in value else clause


def _asks(piece: Piece) -> bool:
    return piece.text.endswith(("吗", "你呢")) or (piece.asks and bool(re.search("[你谁哪几啥么]", piece.text)))


def _with_subject(clause: str, voice: Voice) -> str | None:
    if "我" in _OWNER.sub("", clause) or _DEFINES.search(clause):
        return None
    lead, rest = split_lead(clause)
    # What fills a slot is known to be about the speaker.
    is_theirs = (
        voice.slot
        and "有人" not in rest
        and (starts_with_adverb(rest) or rest.startswith(("有", "是")) or rest.endswith("过敏"))
    )
    if not (is_theirs or lacks_subject(clause)) or (
        voice.act is Act.STATE and "你" in clause and clause[0] not in "想喜爱好"
    ):
        return None
    return f"我{clause}" if _LONG_SPAN.match(lead) else f"{lead}我{rest}"


def _framed(occasion: str, body: str, before: str = "") -> str:
    """Each frame has a form that names the listener, for words that do not."""
    naming = _FRAMES.get(f"{occasion}_you") if "你" not in before + body else None
    frame = naming or _FRAMES[occasion]
    if body.startswith("说"):
        frame = re.sub("说$", _FRAMES["said_again"], frame)
    pause = "，" if len(body) > 12 and "，" not in frame and not is_own(body) and not lacks_subject(body) else ""
    return f"{frame}{pause}{REPORTED}{body}"


def _planned(clause: str) -> str | None:
    lead, rest = split_lead(clause)
    if not rest.startswith("我") or rest.startswith("我们"):
        return None
    when, what = split_lead(rest[1:])
    is_intended, what = _INTENDS.match(what), _INTENDS.sub("", what)
    if not what or _UNPLANNED.match(what) or not (is_intended or lacks_subject(what)) or re.match(".{1,2}[了好]", what):
        return None
    # With no day and no intent, 了 tells of what led to the plan.
    if what.endswith("了") and not (is_intended or lead or when):
        return None
    return f"{_FRAMES['plan']}{lead}{when}{what if '把' in what else what.removesuffix('了')}"


def _promise(clauses: list[str]) -> str:
    body = "，".join(filter(None, (_PROMISING.sub("", clause) for clause in clauses)))
    return _framed("promise", body) if body else _FRAMES["vow"]


def _without_particles(clause: str, voice: Voice) -> str:
    """酒吧 keeps its 吧, and so does the guess 不会…吧. A closing 啦 is a 了 where something has happened."""
    is_guess = clause[-1] == "吧" and "不会" in clause
    if clause[-1] not in _PARTICLES or is_guess or (clause[-1] == "呢" and len(clause) <= 3):
        return clause
    words = [word for word, _ in tagged(clause)]
    while len(words) > 1 and (not words[-1].strip(_PARTICLES) or words[-1][-1] in "啊呀啦哦"):
        words[-1] = words[-1][:-1]
        words = words if words[-1] else words[:-1]
    bare = "".join(words)
    happened = clause[len(bare) :][:1] in ("啦", "咯", "喽") and voice.act is Act.EVENT
    return bare + "了" if happened and "了" not in bare else bare
