"""Looking through a bond's memories, as the player or the game does."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct

from language.embedder import Embeddings, get_embedder
from language.judge import touches_topics
from language.script import simplified, traditional
from memories.models import Bond, Excerpt, Memory

# Close enough in meaning to be listed beside the memories that hold the very words.
CLOSENESS = 0.45
MAX_QUERY_LENGTH = 200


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
    excerpts: list[Excerpt] = list(bond.excerpts.only("bond", "memory", "text", "vector")) if bond.pk else []
    texts = [excerpt.text for excerpt in excerpts]
    embeddings = Embeddings(get_embedder())
    embeddings.keep(texts, [excerpt.vector.to_numpy().astype("float32") for excerpt in excerpts])  # type: ignore[arg-type]
    touched = touches_topics(texts, topics, embeddings) if texts and topics else []
    return Memory.objects.filter(pk__in={e.memory_id for e, hit in zip(excerpts, touched, strict=False) if hit})
