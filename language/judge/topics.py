"""Whether a text touches a subject that the player has named, in any words and in either language."""

from collections.abc import Callable, Collection, Sequence
from functools import cache

import numpy as np

from language.clauses import sentences
from language.embedder import Embeddings, default_embedder
from language.judge.glance import gist
from language.judge.heads import TOPICS
from language.judge.lines import judge_lines
from language.judge.model import SHIPPED, Models
from language.judge.network import own_embeddings
from language.judge.subjects import Subject, listed, subjects_in
from language.script import folded, language_of
from language.terms import content_words
from language.vectors import Vector, unit

# A miss is a leak, so the bar is low.
ON_TOPIC = 0.06
SURELY_OFF_TOPIC = 0.005
# How like a subject a sentence must be: in any case, and when it is on the topic that the subject falls under.
ALIKE = 0.27
ALIKE_ON_TOPIC = 0.17
WORTH_JUDGING = 0.27


def touches_topics(
    texts: Sequence[str], topics: Sequence[str], embeddings: Embeddings, models: Models = SHIPPED
) -> list[bool]:
    """Each sentence is judged by itself, so that a long text cannot bury one."""
    subjects = [subject for topic in topics for subject in subjects_in(topic)]
    owned = [(number, text[start:end]) for number, text in enumerate(texts) for start, end in sentences(text)]
    if not subjects or not owned:
        return [False] * len(texts)
    embeddings = own_embeddings(embeddings)
    parts = [part for _, part in owned]
    vectors = embeddings.of(parts)
    covered = [_columns(subject, embeddings, models) for subject in subjects]
    chances = np.array([_glanced(part, embeddings, models) for part in parts])
    # The encoder is slower, so it is asked only where the quick look leaves doubt.
    on_each = np.array([chances[:, columns].sum(axis=1) for columns in covered])
    doubtful = np.flatnonzero(((on_each > SURELY_OFF_TOPIC) & (on_each < 2 * ON_TOPIC)).any(axis=0))
    for at, line in zip(doubtful, judge_lines([parts[at] for at in doubtful], models=models), strict=True):
        chances[at] = (chances[at] + line.whole.topic_chances) / 2
    touched = np.zeros(len(parts), bool)
    for subject, columns in zip(subjects, covered, strict=True):
        on_topic = chances[:, columns].sum(axis=1) >= ON_TOPIC
        alike = vectors @ unit(embeddings.one(subject.name) - _bare_word(language_of(subject.name)))
        touched |= (on_topic if subject.topics else on_topic & (alike >= ALIKE_ON_TOPIC)) | (alike >= ALIKE)
        touched |= _named(subject, parts)
    hits = {number for (number, _), hit in zip(owned, touched, strict=True) if hit}
    return [number in hits for number in range(len(texts))]


def might_touch(
    texts: Sequence[str], filed: Sequence[Collection[str]], topics: Sequence[str], likeness: Callable[[str], Vector]
) -> list[bool]:
    """A sieve for much stored text, which runs no model: by words, by the topics that each text is `filed` under, and
    by each text's `likeness` to a name."""
    plain, chosen = [folded(text) for text in texts], np.zeros(len(texts), bool)
    for subject in (subject for topic in topics for subject in subjects_in(topic)):
        stems, covered = [word[:4] for word in content_words(subject.name)], set(subject.topics)
        chosen |= likeness(subject.name) >= WORTH_JUDGING
        chosen |= [subject.is_cued(text) or any(stem in text for stem in stems) for text in plain]
        chosen |= [not covered.isdisjoint(under) for under in filed]
    return chosen.tolist()


def _named(subject: Subject, parts: list[str]) -> list[bool]:
    words, spelled = content_words(subject.name), len(subject.name) > 1 and not subject.name.isascii()
    return [
        subject.is_cued(plain) or (spelled and subject.name in plain) or bool(words and words <= content_words(plain))
        for plain in map(folded, parts)
    ]


def _columns(subject: Subject, embeddings: Embeddings, models: Models) -> list[int]:
    """Of the topics that a broad subject covers, or of the one that a narrow subject falls under."""
    covered = [TOPICS.index(topic) for topic in subject.topics]
    return covered or [int(_glanced(subject.name, embeddings, models).argmax())]


def _glanced(text: str, embeddings: Embeddings, models: Models) -> Vector:
    return np.array(list(gist(text, embeddings, models).topics.values()), np.float32)


@cache
def _bare_word(language: str) -> Vector:
    """What all bare words have in common. Left in, it would make any short line look like any subject."""
    names = [subject.name for subject in listed().values() if language_of(subject.name) == language]
    return default_embedder().embed(names[::4]).mean(axis=0)
