"""Chat without its noise: emoji, laughter, fillers and forms of address."""

import re
from collections.abc import Iterator

from language.clauses import BRACKETED, EMOJI, QUOTATION, clauses, is_filler, sentences
from language.retell.parts import QUOTE, Piece, Shelf
from language.script import HAN
from language.words import EN, ZH, aligned

_QUOTED = re.compile(rf"{QUOTATION}|https?://[!-~]+(?<![.,!?])|(?<!\w)['‘](?=\w)[^'‘’\n]{{1,60}}(?<!\s)['’](?!\w)")
# What stands in quotation marks between actions, or alone, is the speaker's own speech.
_SPEECH = re.compile(r"(?:^|(?<=[*)）】\]]))\s*[\"“「]([^\"“”「」]+)[\"”」]\s*(?=$|[*(（【\[])")
_DECORATION = re.compile(
    rf"[{EMOJI}]+|(?<!\w)(?:[:;=]-?[()DPp3/|]+|<3+|\^[_.]?\^|[Tt][_.^][Tt]|>[_.]<)(?!\w)"
    rf"|[(（][^\w()（）]*[ωﾟ・дಠ▽´｀╯°＾≧•][^()（）{HAN}]{{0,12}}[)）]|(?<=[{HAN}])\[[{HAN}]{{1,3}}\]"
)
_NOISE = re.compile(
    rf"(?<![\w'’-])(?:{EN.pattern('noises')}|a?(?:ha|he){{2,}}h?|lo+l|u+g+h+|hm{{2,}})(?![\w'’-])"
    r"|[哈嘿嘻呵呜啊]{2,}|(?<![0-9])2333+(?![0-9])|(?<![a-z])(?:h{3,}|w{3,}(?!\.))(?![a-z])",
    re.IGNORECASE,
)
_OPENERS = re.compile(
    rf"(?:[^\w{QUOTE}]*(?:{EN.pattern('openers')}(?![\w'’-])(?! (?:far|much|many|long)\b)|{ZH.pattern('openers')}))+"
    r"[\s,，:：]*",
    re.IGNORECASE,
)
# "It was ok" says how it was.
_FINE = "(?:" + "|".join(rf"(?<=\b{word} )" for word in sorted(EN.words("before_ok"))) + ")ok"
_CLOSERS = re.compile(rf"(?:(?<![\w'’-])(?!{_FINE}){EN.pattern('closers')}\s*)+$", re.IGNORECASE)
_BREAK = re.compile(rf"([,，](?!\d)\s*|[!！?？.。…~～]+(?:\s+|$|(?=[{HAN}]))|(?<=[{HAN}]) +(?=[{HAN}]))")
_NEW_CLAUSE = re.compile(rf" *(?:[{HAN}A-Z]|{EN.pattern('subjects')} )")
_COMMAS = re.compile(r" ?[,，](?: *[,，])+ ?| [,，] ?")
_EDGES = " \t\r\n,，.。!！?？;；:：…~～、—–-"
_VOCATIVES = EN.words("vocatives") | ZH.words("vocatives")
_DENIALS = EN.words("no") | ZH.words("no")
_PRONOUN = re.compile(r"[我你]|\b(?:I|my|you|your|sorry|thanks)\b", re.IGNORECASE)
_LATIN_NAME = re.compile(r"[A-Z][a-z]+")


def shelve_quotations(text: str, shelf: Shelf) -> str:
    text = _SPEECH.sub(r" \1 ", text)
    return _QUOTED.sub(lambda quoted: shelf.put(_in_quotation_marks(quoted[0]), QUOTE), text)


def pieces_of(text: str, listener: str) -> list[Piece]:
    """The clauses that say something, and the actions."""
    text = _COMMAS.sub(lambda commas: commas[0].strip()[-1] + " ", _DECORATION.sub(_undecorated, text))
    pieces = []
    for start, end in sentences(text):
        for words, action in _actions_apart(text[start:end]):
            words = _without_asides(_NOISE.sub(_hushed, words), listener)
            for first, last in [(0, len(words))] if action else clauses(words):
                clause = words[first:last]
                if bare := _bare(clause):
                    pieces.append(Piece(bare, action, asks=bool(re.search(r"[?？]\W*$", clause))))
    return pieces


def _in_quotation_marks(quoted: str) -> str:
    return f"“{quoted[1:-1]}”" if quoted[0] in "'‘\"" else quoted


def _undecorated(decoration: re.Match[str]) -> str:
    """An emoji often stands where a comma would."""
    following = decoration.string[decoration.end() : decoration.end() + 12]
    return ", " if _NEW_CLAUSE.match(following) else " "


def _hushed(noise: re.Match[str]) -> str:
    """Capitals in the middle of a line are more likely a name: Cleveland, OH."""
    if noise[0].isascii():
        return noise[0] if noise.start() and noise[0].isupper() and len(noise[0]) == 2 else ""
    return "，"


def _actions_apart(sentence: str) -> Iterator[tuple[str, bool]]:
    """A sentence is an action, or speech, but may have fillers joined to it."""
    plain = aligned(sentence)
    bracketed = re.search(BRACKETED, plain)
    if bracketed and is_filler(plain[: bracketed.start()]) and is_filler(plain[bracketed.end() :]):
        yield sentence[bracketed.start() + 1 : bracketed.end() - 1].strip("*"), True
    else:
        yield re.sub(r"\*+(?=[^\s\d])|(?<=[^\s\d])\*+", "", sentence), False


def _without_asides(text: str, listener: str) -> str:
    parts = _BREAK.split(text)
    kept: list[str] = []
    segments = [pair for pair in zip(parts[::2], [*parts[1::2], ""], strict=True) if pair[0].strip()]
    is_talk = bool(_PRONOUN.search(text)) and len(segments) > 1
    for number, (words, mark) in enumerate(segments):
        rest = _OPENERS.sub("", words, count=1) if _OPENERS.match(words) else words
        # "Honey" may be in a list, and "no" may answer the speaker's own question.
        if rest.strip() in _VOCATIVES:
            goes = is_talk and number in (0, len(segments) - 1)
        else:
            goes = _is_aside(rest.strip(), listener) and not (kept and rest.strip().lower() in _DENIALS)
        if not goes:
            kept.append((words if kept and re.match(r"(?i)\s*(?:and|but|so)\b", words) else rest) + mark)
        elif kept and mark.strip(" ,，"):
            kept[-1] = kept[-1].rstrip(" ,，") + mark.replace("?", ".").replace("？", "。")
    return "".join(kept)


def _is_aside(words: str, listener: str) -> bool:
    plain, name = aligned(words), aligned(listener)
    if plain in name.split():
        return True
    if plain in _VOCATIVES:
        return " " in plain
    # A name cut short: Mel for Melanie.
    if len(plain) >= 3 and name.startswith(plain) and _LATIN_NAME.fullmatch(words):
        return True
    return is_filler(plain.replace(name, "") if name else plain) and not re.search(f"[{QUOTE}]|sorry|thanks", plain)


def _bare(clause: str) -> str:
    return _CLOSERS.sub("", " ".join(clause.strip(_EDGES).split())).strip(_EDGES)
