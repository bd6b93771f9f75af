"""Judge lines of talk: what each stretch of a line is, and which of its words state something lasting."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from operator import mul

import numpy as np

from language.clauses import Span, clauses, sentences
from language.embedder import Embeddings, Later
from language.judge import heads
from language.judge.heads import COLUMNS, sigmoid, softmax
from language.judge.model import SHIPPED, Models
from language.judge.network import grams
from language.judge.tokens import Tokens, tokenize
from language.labels import HOSTILE_DEEDS, Act, Deed, Feeling, Slot, Topic
from language.vectors import Vector, Vectors

# Up to this many tokens, a line is judged as one remark.
REMARK_TOKENS = 40
# A line of up to this many gets a careful reading, unless the quick encoder gives less than this chance that it states
# or ends something lasting, tells of a great thing, does something to the listener, or takes something back.
CAREFUL_TOKENS = 28
MAY_MATTER = 0.15
# The three models err differently, so they do better together. These are the larger encoder's share of the two
# encoders' judgement, and then the small network's share of the verdict on the whole line.
CAREFUL_SHARE = 0.7
NETWORK_SHARE = 0.4
# An answer this short means little without its question, which the small network does not see.
BARE_ANSWER_TOKENS = 7
# Most lines do nothing to the listener, so even this much chance of a deed is seldom wrong. Hostility is the
# harder to see.
SURE_OF_KINDNESS = 0.5
SURE_OF_HOSTILITY = 0.25
SURE_OF_TOPIC = 0.4
# The mean of the model's guesses shies from both ends of the scale. The chance of a great thing lifts it back, and the
# scale lowers trivia.
GREAT = 7
LIFT_IF_GREAT = 2.0
IMPORTANCE_SCALE = ((0, 3, 5, 8, 11), (0, 2.4, 4.8, 8, 10))

_ASKS = re.compile("[?？吗呢]|什么|哪")
_HOSTILE = {deed: heads.DEEDS.index(deed) for deed in Deed if deed in HOSTILE_DEEDS}
_KIND = {deed: heads.DEEDS.index(deed) for deed in Deed if deed not in HOSTILE_DEEDS}


@dataclass(frozen=True)
class Verdict:
    """On a stretch of a line."""

    logits: Vector

    @cached_property
    def acts(self) -> dict[str, float]:
        return dict(zip(heads.ACTS, self._chances("act"), strict=True))

    def chance(self, *acts: str) -> float:
        return sum(map(self.acts.__getitem__, acts))

    def likeliest(self, *acts: Act) -> Act:
        return max(acts, key=self.acts.__getitem__)

    @cached_property
    def importance(self) -> float:
        """From 0 to 10."""
        mean = sum(map(mul, self._chances("importance"), range(11)))
        return float(np.interp(mean + LIFT_IF_GREAT * self.is_great, *IMPORTANCE_SCALE))

    @cached_property
    def is_great(self) -> float:
        """The chance that it is."""
        return sum(self._chances("importance")[GREAT:])

    @cached_property
    def deed(self) -> Deed | None:
        """Whether it is kind or hostile is settled first: help and a gift may split the vote."""
        deed = max(self._deeds, key=self._deeds.__getitem__)
        return deed if self.deed_chance >= (SURE_OF_HOSTILITY if deed in HOSTILE_DEEDS else SURE_OF_KINDNESS) else None

    @property
    def deed_chance(self) -> float:
        return sum(self._deeds.values())

    @cached_property
    def _deeds(self) -> dict[Deed, float]:
        chances = self._chances("deed")
        sides = ({deed: chances[place] for deed, place in side.items()} for side in (_KIND, _HOSTILE))
        return max(sides, key=lambda side: sum(side.values()))

    @property
    def ends_something(self) -> float:
        """The chance that some fact about the speaker has stopped being true."""
        return float(sigmoid(self.logits[COLUMNS["ends"]])[0])

    @property
    def slots(self) -> dict[Slot, float]:
        """The chance that it bears on each slot, if on any."""
        return dict(zip(heads.SLOTS, self._chances("slot"), strict=True))

    @property
    def feeling(self) -> Feeling | None:
        return heads.FEELINGS[self.logits[COLUMNS["feeling"]].argmax()]

    @property
    def topic_chances(self) -> Vector:
        return sigmoid(self.logits[COLUMNS["topic"]])

    @property
    def topics(self) -> tuple[Topic, ...]:
        chances = self.topic_chances
        return tuple(heads.TOPICS[n] for n in np.argsort(-chances)[:3] if chances[n] >= SURE_OF_TOPIC)

    def _chances(self, head: str) -> list[float]:
        """In plain numbers: for so few, each call to NumPy costs more than the sums."""
        odds = self._odds[COLUMNS[head]]
        total = sum(odds)
        return [one / total for one in odds]

    @cached_property
    def _odds(self) -> list[float]:
        odds: list[float] = np.exp(self.logits, dtype=float).tolist()
        return odds


@dataclass(frozen=True)
class Judged:
    text: str
    tokens: Tokens
    # A row for each token.
    outputs: Vectors
    # The small network's logits.
    opinion: Vector | None = None

    @property
    def is_remark(self) -> bool:
        return len(self.tokens.ids) <= REMARK_TOKENS

    @cached_property
    def sentences(self) -> list[Span]:
        return sentences(self.text)

    @cached_property
    def clauses(self) -> list[Span]:
        return clauses(self.text)

    @cached_property
    def whole(self) -> Verdict:
        logits = self.verdict(0, len(self.text)).logits.copy()
        if self.opinion is not None:
            shared = logits[: heads.NETWORK_WIDTH]
            shared += NETWORK_SHARE * (self.opinion - shared)
        return Verdict(logits)

    @cached_property
    def deserves_care(self) -> bool:
        """It is short, and may matter."""
        if not 0 < len(self.tokens.ids) <= CAREFUL_TOKENS:
            return False
        marked = 1 - softmax(self.outputs[:, COLUMNS["standing"]])[:, 0].min(initial=1)
        whole = self.whole
        chances = whole.ends_something, whole.is_great, whole.deed_chance, whole.chance(Act.FORGET, heads.SLIP)
        return max(marked, *chances) >= MAY_MATTER

    def verdict(self, start: int, end: int) -> Verdict:
        outputs = self.outputs[self.tokens.within(start, end)]
        if not len(outputs):
            return _NOTHING
        return Verdict(softmax(outputs[:, COLUMNS["focus"].start]) @ outputs)


def _nothing() -> Verdict:
    logits = np.full(heads.WIDTH, -20, np.float32)
    logits[[COLUMNS[head].start for head in ("importance", "deed", "feeling")]] = 0
    logits[COLUMNS["act"].start + heads.ACTS.index(Act.CHAT)] = 0
    return Verdict(logits)


_NOTHING = _nothing()


def judge_lines(texts: Sequence[str], before: Sequence[str] = (), models: Models = SHIPPED) -> list[Judged]:
    """By the quick encoder alone. `before` holds what was said just before each text."""
    return [judged() for judged in start_judging(texts, before, models)]


def judge_carefully(
    texts: Sequence[str], before: Sequence[str], embeddings: Embeddings, models: Models = SHIPPED
) -> list[Judged]:
    """Like `judge_lines`, but the short lines that may matter are read by the other two models as well."""
    first = judge_lines(texts, before, models)
    return [judged() for judged in start_rereading(first, before or [""] * len(texts), embeddings, models)]


def start_judging(texts: Sequence[str], before: Sequence[str] = (), models: Models = SHIPPED) -> list[Later[Judged]]:
    """Like `judge_lines`, while the caller goes on. The longest are ready first."""
    tokenized = [tokenize(text) for text in texts]
    windows = [list(_windows(text, tokens)) for text, tokens in zip(texts, tokenized, strict=True)]
    rows = [
        _row(window, before[n] if before and len(tokens.ids) <= heads.SHORT_LINE_TOKENS else "")
        for n, tokens in enumerate(tokenized)
        for window in windows[n]
    ]
    coming = iter(models.quick.start(rows))
    parts = [[(len(window), next(coming)) for window in own] for own in windows]
    return [partial(_joined, *line) for line in zip(texts, tokenized, parts, strict=True)]


def start_rereading(
    lines: Sequence[Judged], before: Sequence[str], embeddings: Embeddings, models: Models = SHIPPED
) -> list[Later[Judged]]:
    """Each line again: as it was or, if it deserves that, with what the other two models make of it."""
    chosen = (n for n, line in enumerate(lines) if line.deserves_care)
    rows = {n: row for n in chosen if models.careful.knows(row := _row(lines[n].tokens.ids, before[n]))}
    embeddings.start([lines[n].text for n in rows])
    coming = dict(zip(rows, models.careful.start(list(rows.values())), strict=True))

    def reread(n: int) -> Judged:
        if n not in coming:
            return lines[n]
        text, first = lines[n].text, lines[n].outputs
        is_bare = len(first) <= BARE_ANSWER_TOKENS and _ASKS.search(before[n])
        opinion = None if is_bare else models.line.logits(embeddings.one(text), grams(text))
        second = coming[n]()[-1 - len(first) : -1]
        return Judged(text, lines[n].tokens, first + CAREFUL_SHARE * (second - first), opinion)

    return [partial(reread, n) for n in range(len(lines))]


def _joined(text: str, tokens: Tokens, windows: list[tuple[int, Later[Vectors]]]) -> Judged:
    own = [outputs()[-1 - length : -1] for length, outputs in windows]
    return Judged(text, tokens, np.concatenate(own) if own else np.zeros((0, heads.WIDTH), np.float32))


def _row(line: list[int], before: str) -> list[int]:
    return heads.line_row(line, tokenize(before).ids if before else [])


def _windows(text: str, tokens: Tokens) -> Iterator[list[int]]:
    """Runs of whole sentences, where they fit."""
    total = len(tokens.ids)
    breaks = tokens.starts.searchsorted([end for _, end in sentences(text)] if total > heads.WINDOW_TOKENS else [])
    start = 0
    while start < total:
        end = min(start + heads.WINDOW_TOKENS, total)
        if end < total and (fitting := int(np.searchsorted(breaks, end, "right"))) and breaks[fitting - 1] > start:
            end = int(breaks[fitting - 1])
        yield tokens.ids[start:end]
        start = end
