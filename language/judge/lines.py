"""Judge lines of talk: what each stretch of a line is, and which of its words state something lasting."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from language.clauses import sentences
from language.embedder.tuned import Tokens, tokenize
from language.judge import heads
from language.judge.heads import COLUMNS, sigmoid, softmax
from language.judge.model import Model, shipped_model
from language.labels import HOSTILE_DEEDS, Act, Deed, Feeling, Slot, Topic
from language.vectors import Vector, Vectors

# A deed moves the relationship, so a doubtful one is let pass.
SURE_OF_DEED = 0.6
SURE_OF_TOPIC = 0.4
# The mean of the model's guesses shies from the top of the scale; this stretches it back.
IMPORTANCE_SCALE = ((0, 5, 7.3, 9, 10), (0, 5, 8, 9.5, 10))

_HOSTILE = np.array([deed in HOSTILE_DEEDS for deed in heads.DEEDS])
_KIND = np.array([deed is not None for deed in heads.DEEDS]) & ~_HOSTILE


@dataclass(frozen=True)
class Verdict:
    """On a stretch of a line."""

    logits: Vector

    @cached_property
    def acts(self) -> dict[str, float]:
        return dict(zip(heads.ACTS, self._chances("act").tolist(), strict=True))

    def chance(self, *acts: str) -> float:
        return sum(self.acts[act] for act in acts)

    def likeliest(self, *acts: Act) -> Act:
        return max(acts, key=self.acts.__getitem__)

    @cached_property
    def importance(self) -> float:
        """From 0 to 10."""
        return float(np.interp(self._chances("importance") @ np.arange(11), *IMPORTANCE_SCALE))

    @cached_property
    def deed(self) -> Deed | None:
        """Whether it is kind or hostile is settled first: help and a gift may split the vote."""
        chances = self._chances("deed")
        sides = (chances * side for side in (_KIND, _HOSTILE))
        return next((heads.DEEDS[side.argmax()] for side in sides if side.sum() >= SURE_OF_DEED), None)

    @property
    def ends_something(self) -> float:
        """The chance that some fact about the speaker has stopped being true."""
        return float(sigmoid(self.logits[COLUMNS["ends"]])[0])

    @property
    def slots(self) -> dict[Slot, float]:
        """The chance that it bears on each slot, if on any."""
        return dict(zip(heads.SLOTS, self._chances("slot").tolist(), strict=True))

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

    def _chances(self, head: str) -> Vector:
        return softmax(self.logits[COLUMNS[head]])


@dataclass(frozen=True)
class Judged:
    text: str
    tokens: Tokens
    # A row for each token.
    outputs: Vectors

    @cached_property
    def whole(self) -> Verdict:
        return self.verdict(0, len(self.text))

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


def judge_lines(texts: Sequence[str], before: Sequence[str] = (), model: Model | None = None) -> list[Judged]:
    """`before` holds, for each text, what was said just before it, or nothing."""
    tokenized = [tokenize(text) for text in texts]
    rows, owners = [], []
    for number, (text, tokens) in enumerate(zip(texts, tokenized, strict=True)):
        leans = before and before[number] and len(tokens.ids) <= heads.SHORT_LINE_TOKENS
        context = tokenize(before[number]).ids if leans else []
        for window in _windows(text, tokens):
            rows.append(heads.line_row(window, context))
            owners.append((number, len(window)))
    parts: list[list[Vectors]] = [[np.zeros((0, heads.WIDTH), np.float32)] for _ in texts]
    for (number, length), outputs in zip(owners, (model or shipped_model()).outputs(rows), strict=True):
        parts[number].append(outputs[-1 - length : -1])
    return list(map(Judged, texts, tokenized, map(np.concatenate, parts)))


def _windows(text: str, tokens: Tokens) -> Iterator[list[int]]:
    """Runs of whole sentences, where they fit."""
    total = len(tokens.ids)
    breaks = tokens.starts.searchsorted([end for _, end in sentences(text)]) if total > heads.WINDOW_TOKENS else []
    start = 0
    while start < total:
        end = min(start + heads.WINDOW_TOKENS, total)
        if end < total and (fitting := int(np.searchsorted(breaks, end, "right"))) and breaks[fitting - 1] > start:
            end = int(breaks[fitting - 1])
        yield tokens.ids[start:end]
        start = end
