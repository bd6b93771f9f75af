"""Finding a model's quotations in their line."""

from collections.abc import Sequence

from language.clauses import Span, clauses
from language.words import aligned


def locate(quotes: Sequence[str], text: str) -> list[Span | None]:
    """Spans that do not overlap, each grown to whole clauses where there is room. None for words that are not there.

    Models tidy as they copy, so case, script, spaces and punctuation do not count.
    """
    plain = aligned(text)
    places = [at for at, character in enumerate(plain) if character.isalnum()]
    letters = "".join(plain[at] for at in places)
    spans: list[Span | None] = []
    for quote in quotes:
        wanted = "".join(filter(str.isalnum, aligned(quote)))
        first = letters.find(wanted) if wanted else -1
        if first < 0:
            spans.append(None)
            continue
        spans.append((places[first], places[first + len(wanted) - 1] + 1))
        letters = letters[:first] + " " * len(wanted) + letters[first + len(wanted) :]
    pieces = clauses(text)
    for number, span in enumerate(spans):
        if span:
            touched = [piece for piece in pieces if _overlap(piece, span)]
            before = [other[1] for other in spans if other and other[1] <= span[0]]
            after = [other[0] for other in spans if other and other[0] >= span[1]]
            start, end = max([touched[0][0], *before]), min([touched[-1][1], *after])
            words = text[start:end]
            spans[number] = (end - len(words.lstrip()), start + len(words.rstrip()))
    return spans


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
