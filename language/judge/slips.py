"""Put a correction ("sorry, typo: Thursday") into the line that it corrects."""

import re
from dataclasses import dataclass

from language.judge import heads
from language.judge.lines import Judged
from language.judge.model import SHIPPED
from language.judge.statements import value_span
from language.judge.tokens import Tokens, tokenize
from language.script import HAN

SURE_OF_WORDS = 0.35
# A correction ends in its right words, and the model may stop short of the end of a rare name.
_REST_OF_NAME = re.compile(rf"(?:(?<=[{HAN}])[{HAN}]{{1,2}}?(?<![了啦啊呀哈哦才的])(?=[了啦啊呀哈哦]?(?:\W|$)))?")


@dataclass(frozen=True)
class Mended:
    text: str
    # Where the right words now stand.
    at: int


def mend(earlier: str, correction: str) -> Mended | None:
    """None when the correction says the whole thing again, or it is unclear which words it replaces."""
    wrong, right = tokenize(earlier), tokenize(correction)
    if not wrong.ids or not 0 < len(right.ids) <= heads.WINDOW_TOKENS:
        return None
    row = heads.line_row(right.ids, wrong.ids)
    (outputs,) = (SHIPPED.careful if SHIPPED.careful.knows(row) else SHIPPED.quick).outputs([row])
    seen = min(len(wrong.ids), heads.CONTEXT_TOKENS)
    unseen = len(wrong.ids) - seen
    tail = Tokens(wrong.ids[unseen:], wrong.starts[unseen:], wrong.ends[unseen:])
    spans = []
    for line in Judged(earlier, tail, outputs[1 : 1 + seen]), Judged(correction, right, outputs[2 + seen : -1]):
        valued = heads.sigmoid(line.outputs[:, heads.COLUMNS["value"].start])
        if valued.max() < SURE_OF_WORDS:
            return None
        spans.append(value_span(line, valued, slice(0, len(valued))))
    (start, end), (first, last) = spans
    words = correction[first:last] + _REST_OF_NAME.match(correction, last)[0]  # type: ignore[index]
    return Mended(earlier[:start] + words + earlier[end:], start) if words else None
