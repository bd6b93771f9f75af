"""Whether a text touches a subject that the player has named, in any words and in either language."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from language.clauses import sentences
from language.embedder import Embeddings
from language.judge.glance import gist, own_embeddings
from language.judge.heads import TOPICS
from language.judge.lines import judge_lines
from language.labels import Topic
from language.script import folded
from language.terms import content_words, search_terms
from language.vectors import Vector, Vectors

# A miss is a leak, so the bar is low.
ON_TOPIC = 0.15
# How like a narrow subject a sentence must be: in any case, and when it is on the subject's broad topic.
ALIKE = 0.42
ALIKE_ON_TOPIC = 0.22

_LIST = re.compile(r"[,，、;；/&]|\b(?:and|or)\b|以及|和(?=..)|或者?")
_PADDING = re.compile(
    r"^(?:(?:anything|everything|stuff|things|talk) )?(?:about |related to |to do with )?(?:my |our )?"
    r"(?:关于|有关|一切|所有)?(?:我们?的?)?|[- ](?:stuff|things|matters|issues|problems|topics|related|info|situation)$"
    r"|(?:方面|相关|有关|上)?的?(?:事情?|话题|问题|情况|内容|一切)?$"
)


def touches_topics(texts: Sequence[str], topics: Sequence[str], embeddings: Embeddings) -> list[bool]:
    """Each sentence is judged by itself, so that a long text cannot bury one."""
    subjects = [name for topic in topics for part in _LIST.split(folded(topic)) if (name := _bare(part))]
    if not subjects:
        return [False] * len(texts)
    embeddings = own_embeddings(embeddings)
    owners, parts, verdicts = [], [], []
    for number, line in enumerate(judge_lines(texts)):
        for start, end in sentences(line.text):
            owners.append(number)
            parts.append(line.text[start:end])
            verdicts.append(line.verdict(start, end))
    touched = np.zeros(len(parts), bool)
    if parts:
        vectors = embeddings.of(parts)
        chances = np.array(
            [(v.topic_chances + _glanced(p, embeddings)) / 2 for p, v in zip(parts, verdicts, strict=True)]
        )
        for subject in subjects:
            touched |= _named(subject, parts) | _meant(subject, vectors, chances, embeddings)
    hits = set(np.array(owners)[touched].tolist())
    return [number in hits for number in range(len(texts))]


def _named(subject: str, parts: list[str]) -> np.ndarray:
    words = content_words(subject)
    spelled = len(subject) > 1 and not subject.isascii()
    return np.array([bool(words and words <= content_words(p)) or (spelled and subject in folded(p)) for p in parts])


def _meant(subject: str, vectors: Vectors, chances: Vectors, embeddings: Embeddings) -> np.ndarray:
    alike = vectors @ embeddings.one(subject)
    if broad := _broad_topics().get(_key(subject)):
        return (chances[:, [TOPICS.index(topic) for topic in broad]].sum(axis=1) >= ON_TOPIC) | (alike >= ALIKE)
    on_topic = chances[:, _glanced(subject, embeddings).argmax()] >= ON_TOPIC
    return alike >= np.where(on_topic, ALIKE_ON_TOPIC, ALIKE)


def _glanced(text: str, embeddings: Embeddings) -> Vector:
    return np.array(list(gist(text, embeddings).topics.values()), np.float32)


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
