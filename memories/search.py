"""Looking through a bond's memories, as the player or the game does."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from django.db.models import Q, QuerySet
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
    """All that would not have been stored, had these topics been blocked. It asks the same judge as screening does."""
    turns = {turn.pk: turn for turn in bond.turns.exclude(text="").defer("vector", "terms")}
    excerpts = list(bond.excerpts.defer("terms", "telling"))
    triples, tasks = list(bond.triples.defer("vector")), list(bond.tasks.all())
    # Words that are still part of a held line stand or fall with that line.
    judged_by = {e: turns[e.turn_id].text if e.turn_id in turns and e.end else e.text for e in excerpts}

    embeddings = Embeddings(get_embedder())
    embeddings.keep([e.embedded_text() for e in excerpts], np.array([e.vector for e in excerpts], np.float32))
    notes = [*(triple.embedded_text() for triple in triples), *(task.words for task in tasks)]
    texts = list({*judged_by.values(), *(turn.text for turn in turns.values()), *notes})
    touched = set(compress(texts, touches_topics(texts, topics, embeddings)))
    cited = {excerpt.turn_id for excerpt in excerpts}
    return Matches(
        memories=list(bond.memories.filter(pk__in={e.memory_id for e, text in judged_by.items() if text in touched})),
        turns=[turn for turn in turns.values() if turn.text in touched and turn.pk not in cited],
        triples=[triple for triple in triples if triple.embedded_text() in touched],
        tasks=[task for task in tasks if task.words in touched],
    )
