"""Looking through a bond's memories, as the player or the game does."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from django.db.models import F, Q, QuerySet
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct

from language.embedder import Embeddings, get_embedder
from language.judge import touches_topics
from language.script import simplified, traditional
from memories.models import Bond, Memory, Task, Triple, Turn

# Close enough in meaning to be listed beside the memories that hold the very words.
CLOSENESS = 0.45
MAX_QUERY_LENGTH = 200


class Matches(NamedTuple):
    memories: list[Memory]
    turns: list[Turn]
    triples: list[Triple]
    tasks: list[Task]


def matching(bond: Bond, memories: QuerySet[Memory], query: str) -> QuerySet[Memory]:
    """Those whose sentence or original words hold every word of the query, in either script, or mean much the same."""
    if not bond.pk or not query.split():
        return memories
    worded = Q()
    for word in query.split():
        forms = {word, simplified(word), traditional(word)}
        holds = Q(*(("text__icontains", form) for form in forms), _connector=Q.OR)
        worded &= holds | Q(pk__in=bond.excerpts.filter(holds).values("memory"))
    distance = MaxInnerProduct("vector", HalfVector(get_embedder().embed([query])[0]))
    alike = bond.excerpts.alias(distance=distance).filter(distance__lte=-CLOSENESS)
    return memories.filter(worded | Q(pk__in=alike.values("memory")))


def on_topics(bond: Bond, topics: Sequence[str]) -> QuerySet[Memory]:
    """The memories that would not have been stored, had these topics been blocked."""
    return Memory.objects.filter(
        pk__in=[memory.pk for memory in topic_matches(bond, topics).memories] if bond.pk else []
    )


def topic_matches(bond: Bond, topics: Sequence[str]) -> Matches:
    """All that would not have been stored, had these topics been blocked. It asks the same judge as screening does."""
    turns = list(bond.turns.exclude(text="").defer("terms"))
    # Words that are still part of a held line stand or fall with that line.
    in_a_line = Q(turn__text__gt="", start__lt=F("end"))
    excerpts = list(bond.excerpts.exclude(in_a_line).only("bond", "memory", "text", "vector"))
    triples, tasks = list(bond.triples.all()), list(bond.tasks.all())

    embeddings = Embeddings(get_embedder())
    embedded = [row for row in (*turns, *excerpts, *triples) if row.vector is not None]
    embeddings.keep([row.embedded_text() for row in embedded], np.array([row.vector for row in embedded], np.float32))
    texts = list({row.embedded_text() for row in (*turns, *excerpts, *triples)} | {task.words for task in tasks})
    touched = set(compress(texts, touches_topics(texts, topics, embeddings)))

    turns = [turn for turn in turns if turn.text in touched]
    matched = Q(pk__in=[e.pk for e in excerpts if e.text in touched]) | Q(in_a_line, turn__in=turns)
    return Matches(
        memories=list(bond.memories.filter(pk__in=bond.excerpts.filter(matched).values("memory"))),
        turns=turns,
        triples=[triple for triple in triples if triple.embedded_text() in touched],
        tasks=[task for task in tasks if task.words in touched],
    )
