"""Looking through a bond's memories, as the player or the game does."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from django.db.models import Q, QuerySet
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct

from language.embedder import Embeddings, get_embedder
from language.judge import might_touch, touches_topics
from language.script import simplified, traditional
from language.vectors import Vector
from memories.models import Bond, Memory, Speaker, Task, Triple, Turn
from memories.recall.index import index_of

# Close enough in meaning to be listed beside the memories that hold the very words.
CLOSENESS = 0.45
MAX_QUERY_LENGTH = 200


class Matches(NamedTuple):
    memories: list[Memory]
    # Those that left no memory. The others go with their memories.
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
    found = topic_matches(bond, topics).memories if bond.pk else []
    return Memory.objects.filter(pk__in=[memory.pk for memory in found])


def topic_matches(bond: Bond, topics: Sequence[str]) -> Matches:
    """What would not have been stored, had these topics been blocked. Screening's own judge has the last word."""
    embeddings = Embeddings(get_embedder())
    lines = dict(bond.turns.exclude(text="").values_list("pk", "text"))
    excerpts = bond.excerpts.values_list("pk", "memory", "turn", "end", "text", "memory__topics", named=True)
    # Words that are still part of a held line stand or fall with that line.
    judged_by = [lines[e.turn] if e.turn in lines and e.end else e.text for e in excerpts]
    uncited = {key: lines[key] for key in lines.keys() - {excerpt.turn for excerpt in excerpts}}
    stored = [*judged_by, *uncited.values()]
    index = index_of(bond, keep=False)

    def likeness(name: str) -> Vector:
        closeness = (index.excerpt_vectors @ embeddings.one(name)).tolist() if len(index.excerpts) else []
        by_key = dict(zip(index.excerpts["id"].tolist(), closeness, strict=True))
        return np.array([*(by_key.get(excerpt.pk, 1) for excerpt in excerpts), *[0] * len(uncited)], np.float32)

    filed = [*(excerpt.memory__topics for excerpt in excerpts), *[()] * len(uncited)]
    triples, tasks = list(bond.triples.defer("vector")), list(bond.tasks.all())
    notes = [*(triple.embedded_text() for triple in triples), *(task.words for task in tasks)]
    # The player's lines that left no memory have neither topics nor vectors to be sieved by.
    own = bond.turns.filter(pk__in=uncited, speaker=Speaker.PLAYER).values_list("text", flat=True)
    texts = list({*compress(stored, might_touch(stored, filed, topics, likeness) if stored else ()), *own, *notes})
    touched = set(compress(texts, touches_topics(texts, topics, embeddings)))
    memories = {excerpt.memory for excerpt, text in zip(excerpts, judged_by, strict=True) if text in touched}
    turns = [key for key, text in uncited.items() if text in touched]
    return Matches(
        memories=list(bond.memories.filter(pk__in=memories)),
        turns=list(bond.turns.filter(pk__in=turns).defer("vector", "terms")),
        triples=[triple for triple in triples if triple.embedded_text() in touched],
        tasks=[task for task in tasks if task.words in touched],
    )
