"""Where one statement may end and the next begin. Cut anywhere else, "没见过海" would leave "见过海"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from language.clauses import Span
from language.judge.heads import Standing
from language.judge.statements import Statement
from language.labels import Slot

# Within a clause: before a conjunction, or before a speaker who starts again without one.
_SEAM = re.compile(
    r"\b(?:and|but|plus|also)\b|&|(?<!that )(?<!cause )(?<!when )(?<!where )(?<!if )(?<!as )\b(?:i|im|ive)\b"
    r"|而且|并且|还有|另外|但是|不过|(?<![给跟对把和让是])我",
    re.IGNORECASE,
)


def at_seams(text: str, found: Sequence[Statement], clauses: Sequence[Span]) -> list[Statement]:
    """Neighbours that share a clause part at a seam between their values or, with none, become one."""
    kept = list(found[:1])
    for following in found[1:]:
        last = kept[-1]
        if not any(start < last.end and end > following.start for start, end in clauses):
            kept.append(following)
            continue
        first, stop = last.value_span[1], following.value_span[0]
        seams = [start for start, _ in clauses if first <= start <= stop]
        seams = seams or [seam.start() for seam in _SEAM.finditer(text, first, stop)]
        if seams:
            cut = min(seams, key=lambda at: abs(at - following.start))
            kept[-1:] = replace(last, end=min(last.end, len(text[:cut].rstrip()))), replace(following, start=cut)
        elif (last.standing is Standing.ENDED) != (following.standing is Standing.ENDED):
            kept.append(following)
        else:
            # A clause opens with what it is about, but missing an allergy does most harm.
            main = following if following.slot is Slot.ALLERGY else last
            confidence = max(last.confidence, following.confidence)
            kept[-1] = replace(main, start=last.start, end=following.end, confidence=confidence)
    return kept
