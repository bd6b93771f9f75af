"""Sentences and clauses of chat as it is really typed, as spans into the text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from language.script import HAN
from language.words import EN, ZH, aligned

Span = tuple[int, int]

# In characters, with a Chinese one counted as three.
LONGEST_SENTENCE = 420
LONGEST_CLAUSE = 210

EMOJI = "\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u2300-\u23ff\ufe0f\u200d\u20e3"
QUOTATION = (
    r"“[^“”\n]{1,160}”|「[^「」\n]{1,160}」|『[^『』\n]{1,160}』|《[^《》\n]{1,80}》|(?<![0-9])\"[^\"\n]{1,160}\""
)
# An action or a note, on folded text.
BRACKETED = r"\*{1,2}[^*\s][^*\n]{0,300}\*{1,2}|\([^()\n]{1,300}\)|\[[^\[\]\n]{1,300}\]|【[^【】\n]{1,300}】"

_KEPT_WHOLE = rf"(?P<whole>{QUOTATION}|https?://[!-~]+(?<![.,!?]))|(?P<bracketed>{BRACKETED})"
_TRAILING = rf"[。!?.…~”’」\"{EMOJI}]*"
_SENTENCE_END = re.compile(rf"{_KEPT_WHOLE}|\n|[。!?]{_TRAILING}|(?P<stop>\.){_TRAILING}(?=\s|$|[{HAN}])")
_SUBJECT = rf"{EN.pattern('subjects')} "
_CLAUSE_END = re.compile(
    rf"{_KEPT_WHOLE}|(?P<comma>(?<!\d),|,(?!\d| ?[12]\d{{3}}\b))|[;…~—{EMOJI}]+(?!\d)|\.{{2,}}| [-–]+ "
    rf"|(?<=[{HAN}]) +(?=[{HAN}])|(?P<space>(?<=[{HAN}]) (?=[a-z\d])|(?<=[a-z\d]) (?=[{HAN}]))"
    rf"|(?P<link> )(?=(?:and|but|so|and now|and then|but now) {_SUBJECT}|but my )"
    rf"|(?<=[{HAN}]{{4}})(?:(?=但是|不过我|可是我|而且|然后我|另外我)|(?<=[了的好]吧)(?=我)|(?<=[啊呀啦])(?=我))"
)
_ABBREVIATION = re.compile(rf"(?:\b{EN.pattern('abbreviations')}|\b[a-z]\.[a-z])$")
_INITIAL = re.compile(r"\b[A-Z]\w+ [A-HJ-Z]$|^[A-HJ-Z]$")
_FILLER = re.compile(
    rf"(?:[\W_]|\b(?:{EN.pattern('noises', 'openers', 'asides', 'vocatives')}|(?:ha|he){{2,}}h?)\b"
    rf"|{ZH.pattern('openers')}|(?P<aside>{ZH.pattern('asides')})(?P=aside)*[啊呀哦啦]?(?![{HAN}])|233+)*+"
)
_LEAD_IN = re.compile(
    rf"(?:{EN.pattern('subordinators')}\b|{ZH.pattern('subordinators')}).*"
    r"|(?:(?:last|this|next|on) \w+|yesterday|today|tonight|tomorrow|\w+ly)\W*"
    r"|(?:[前昨今明后去][天晚早年]|[上下这]个?(?:周.?|月)|周.|最近|刚才|小时候)(?:[早晚]上|[上中下]午)?\W*|.*的时候\W*"
)
_NEW_CLAUSE = re.compile(rf"\s*(?:(?:and|but|so) )?(?:{_SUBJECT}|my |your |its |it |that's |thats )")
_LIST_GOES_ON = re.compile(
    r"\s*(?:(?:[\w'-]+ ){0,2}[\w'-]+,? (?:and|or) (?:[\w'-]+ ?){1,3}|(?:and|or|who|which) .*)\W*"
)
# "My sister and I" is one subject.
_PARTNER = re.compile(
    r"(?:^|[,.] |\b(?:week|night|day|yesterday|today|so|but|when) )(?:(?:my|the) (?:\w+ )?)?\w+ and i\b"
)
_HAN = re.compile(f"[{HAN}]")
_WORD = re.compile(r"\w")


def sentences(text: str) -> list[Span]:
    return _sentences(text, aligned(text))


def clauses(text: str) -> list[Span]:
    """Each lies within one sentence."""
    plain = aligned(text)
    found = []
    for sentence in _sentences(text, plain):
        pieces = _joined(plain, _pieces(plain, sentence, _clause_ends(plain, sentence)), lead_ins=True)
        found += [part for piece in pieces for part in _shortened(plain, piece, LONGEST_CLAUSE)]
    return found


def is_filler(plain: str) -> bool:
    """Whether folded text holds only interjections, laughter, punctuation and emoji."""
    return bool(_FILLER.fullmatch(plain))


def stands_alone(plain: str, start: int, end: int) -> bool:
    """Whether what is in brackets or stars is an action or a note, rather than a gloss or a stressed word."""
    before, after = plain[max(start - 3, 0) : start].rstrip(" ")[-1:], plain[end : end + 3].lstrip(" ")[:1]
    if not _WORD.match(before):
        return True
    if plain[start] == "(":
        return not after and bool(_HAN.match(before))
    return not _WORD.match(after) or plain.count(" ", start, end) > 1 or bool(_HAN.search(plain, start, end))


def _sentences(text: str, plain: str) -> list[Span]:
    pieces = _joined(plain, _pieces(plain, (0, len(plain)), _sentence_ends(text, plain)), lead_ins=False)
    return [part for piece in pieces for part in _shortened(plain, piece, LONGEST_SENTENCE)]


def _sentence_ends(text: str, plain: str) -> Iterator[int]:
    for found in _SENTENCE_END.finditer(plain):
        start, end = found.span()
        if found["bracketed"]:
            if stands_alone(plain, start, end):
                yield from (start, end)
        elif found["whole"]:
            if plain[end - 2] in "。!?." and not text[end : end + 2].strip()[:1].islower():
                yield end
        elif not found["stop"] or not _goes_on(text, plain, start, end):
            yield end


def _goes_on(text: str, plain: str, start: int, end: int) -> bool:
    """Whether a full stop belongs to an abbreviation, an initial or a pause."""
    if plain.startswith("..", start):
        return not text[end : end + 2].strip()[:1].isupper()
    near = max(start - 20, 0)
    return bool(_ABBREVIATION.search(plain, near, start) or _INITIAL.search(text, near, start))


def _clause_ends(plain: str, sentence: Span) -> Iterator[int]:
    first, last = sentence
    if re.fullmatch(BRACKETED, plain[first:last]):
        return
    for found in _CLAUSE_END.finditer(plain, first, last):
        start, end = found.span()
        if found["whole"] or found["bracketed"]:
            continue
        if found["link"] and _PARTNER.search(plain[max(start - 40, first) : end + 6]):
            continue
        if found["space"]:
            # Many set Latin words and numbers off with spaces on both sides. A space on one side is a comma.
            if _is_lone_space(plain, start, sentence):
                yield end
        elif not found["comma"] or _HAN.search(plain, start - 1 if start else 0, end + 1) or _parts(plain, end, last):
            yield end


def _is_lone_space(plain: str, at: int, sentence: Span) -> bool:
    if _HAN.match(plain, at + 1):
        return bool(re.search(rf"[{HAN}][!-~]+$", plain[max(at - 20, sentence[0]) : at]))
    return bool(re.match(rf"[!-~]+[{HAN}]", plain[at + 1 : min(at + 20, sentence[1])]))


def _parts(plain: str, start: int, last: int) -> bool:
    """Whether an English comma starts a clause, rather than a name, an afterthought or the rest of a list."""
    following = plain[start:last].partition(",")[0]
    if _NEW_CLAUSE.match(following):
        return True
    return len(following.split()) > 2 and not _LIST_GOES_ON.fullmatch(following)


def _pieces(plain: str, span: Span, cuts: Iterator[int]) -> list[Span]:
    trimmed = (_trimmed(plain, start, end) for start, end in pairwise([span[0], *cuts, span[1]]))
    return [(start, end) for start, end in trimmed if start < end]


def _trimmed(plain: str, start: int, end: int) -> Span:
    piece = plain[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())


def _joined(plain: str, pieces: list[Span], *, lead_ins: bool) -> list[Span]:
    """Joins what says nothing by itself to the piece after it, or failing that to the one before."""
    joined: list[Span] = []
    waiting: int | None = None
    for start, end in pieces:
        words = plain[start:end]
        if joined and waiting is None and not _WORD.search(words):
            joined[-1] = (joined[-1][0], end)
        elif is_filler(words) or (lead_ins and _LEAD_IN.fullmatch(_FILLER.sub("", words, count=1))):
            waiting = start if waiting is None else waiting
        else:
            joined.append((start if waiting is None else waiting, end))
            waiting = None
    if waiting is not None:
        joined.append((joined.pop()[0] if joined else waiting, pieces[-1][1]))
    return joined


def _shortened(plain: str, span: Span, longest: int) -> Iterator[Span]:
    """Cuts a run-on into even parts, at punctuation or else a space where there is any."""
    start, end = span
    weight = end - start + 2 * len(_HAN.findall(plain, start, end))
    room = max(longest * (end - start) // weight, 1)
    while end - start > room:
        stop = start + min(room, (end - start) * 2 // 3)
        marks = (plain.rfind(mark, (start + stop) // 2, stop) for mark in (", ", ",", "、", " i ", " and ", " "))
        cut = next((at + 1 for at in marks if at >= 0), stop)
        if plain[start:cut].strip():
            yield _trimmed(plain, start, cut)
        start = _trimmed(plain, cut, min(end, cut + room))[0]
    yield start, end
