"""Whether a text touches a subject that the player has named, in any words and in either language."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from language.clauses import sentences
from language.embedder import Embeddings
from language.judge.glance import gist
from language.judge.heads import TOPICS
from language.judge.lines import judge_lines
from language.judge.model import SHIPPED, Models
from language.judge.network import own_embeddings
from language.labels import Topic
from language.script import folded
from language.terms import content_words, search_terms
from language.vectors import Vector

# A miss is a leak, so the bar is low.
ON_TOPIC = 0.15
SURELY_OFF_TOPIC = 0.01
# How like a narrow subject a sentence must be: in any case, and when it is on the subject's broad topic.
ALIKE = 0.42
ALIKE_ON_TOPIC = 0.22

_LIST = re.compile(r"[,，、;；/&]|\b(?:and|or)\b|以及|和(?=..)|或者?")
_PADDING = re.compile(
    r"^(?:(?:anything|everything|stuff|things|talk) )?(?:about |related to |to do with )?(?:my |our )?"
    r"(?:关于|有关|一切|所有)?(?:我们?的?)?|[- ](?:stuff|things|matters|issues|problems|topics|related|info|situation)$"
    r"|(?:方面|相关|有关|上)?的?(?:事情?|话题|问题|情况|内容|一切)?$"
)


def touches_topics(
    texts: Sequence[str], topics: Sequence[str], embeddings: Embeddings, models: Models = SHIPPED
) -> list[bool]:
    """Each sentence is judged by itself, so that a long text cannot bury one."""
    subjects = [name for topic in topics for part in _LIST.split(folded(topic)) if (name := _bare(part))]
    owned = [(number, text[start:end]) for number, text in enumerate(texts) for start, end in sentences(text)]
    if not subjects or not owned:
        return [False] * len(texts)
    embeddings = own_embeddings(embeddings)
    parts = [part for _, part in owned]
    vectors = embeddings.of(parts)
    covered = [_covered(subject, embeddings, models) for subject in subjects]
    chances = np.array([_glanced(part, embeddings, models) for part in parts])
    # The encoder is slower, so it is asked only where the quick look leaves doubt.
    on_any = np.array([chances[:, columns].sum(axis=1) for columns in covered])
    doubtful = np.flatnonzero(((on_any > SURELY_OFF_TOPIC) & (on_any < 2 * ON_TOPIC)).any(axis=0))
    for at, line in zip(doubtful, judge_lines([parts[at] for at in doubtful], models=models), strict=True):
        chances[at] = (chances[at] + line.whole.topic_chances) / 2
    touched = np.zeros(len(parts), bool)
    for subject, columns in zip(subjects, covered, strict=True):
        on_topic, alike = chances[:, columns].sum(axis=1) >= ON_TOPIC, vectors @ embeddings.one(subject)
        close = on_topic if _key(subject) in _broad_topics() else on_topic & (alike >= ALIKE_ON_TOPIC)
        touched |= close | (alike >= ALIKE) | _named(subject, parts)
    hits = {number for (number, _), hit in zip(owned, touched, strict=True) if hit}
    return [number in hits for number in range(len(texts))]


def _named(subject: str, parts: list[str]) -> np.ndarray:
    words = content_words(subject)
    spelled = len(subject) > 1 and not subject.isascii()
    return np.array([bool(words and words <= content_words(p)) or (spelled and subject in folded(p)) for p in parts])


def _covered(subject: str, embeddings: Embeddings, models: Models) -> list[int]:
    """The columns of the topics that a broad subject names, or of the one that a narrow subject falls under."""
    broad = _broad_topics().get(_key(subject), ())
    return [TOPICS.index(topic) for topic in broad] or [int(_glanced(subject, embeddings, models).argmax())]


def _glanced(text: str, embeddings: Embeddings, models: Models) -> Vector:
    return np.array(list(gist(text, embeddings, models).topics.values()), np.float32)


def _bare(subject: str) -> str:
    """ "anything about my health" and "我的健康问题" name the same subject as "health" and "健康"."""
    subject = subject.strip()
    return subject if _key(subject) in _broad_topics() else _PADDING.sub("", subject).strip() or subject


def _key(subject: str) -> str:
    return " ".join(search_terms(subject)) if subject.isascii() else subject


@cache
def _broad_topics() -> dict[str, tuple[Topic, ...]]:
    rows = (row.split(": ") for row in Path(__file__).with_name("broad_topics.txt").read_text("utf-8").splitlines())
    return {_key(name): tuple(map(Topic, topics.split("+"))) for topics, names in rows for name in names.split(", ")}
