"""Sentences and clauses of chat as it is really typed, as spans into the text."""

import re

from language.script import HAN

Span = tuple[int, int]

_SENTENCE_END = re.compile(r"[。！？!?\n]+|\.+(?=\s|$)")
_CLAUSE_END = re.compile(rf"[，；;]|,(?!\d)|(?<=[{HAN}]) +(?=[{HAN}])")


def sentences(text: str) -> list[Span]:
    return _cut(text, (0, len(text)), _SENTENCE_END)


def clauses(text: str) -> list[Span]:
    return [clause for sentence in sentences(text) for clause in _cut(text, sentence, _CLAUSE_END)]


def _cut(text: str, span: Span, ends: re.Pattern[str]) -> list[Span]:
    cuts = [span[0], *(end.end() for end in ends.finditer(text, *span)), span[1]]
    pieces = [(start, text[start:end]) for start, end in zip(cuts, cuts[1:])]
    return [(at + len(p) - len(p.lstrip()), at + len(p.rstrip())) for at, p in pieces if p.strip()]
