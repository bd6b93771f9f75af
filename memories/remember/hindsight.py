"""A fact that arrives late may already have ended: "the exams are over" was stored before "I'm revising"."""

from pgvector import HalfVector
from pgvector.django import MaxInnerProduct

from language.labels import Slot
from memories.models import Bond, Excerpt, Memory, Speaker
from memories.readers import builtin
from memories.readers.proposals import KnownFact, Line, Passage
from memories.remember.reading import Result, cast_of
from memories.remember.rules import supersede

# The later events closest to the fact are read again, with the fact in mind.
EVENTS_READ_AGAIN = 3


def check_against_later_events(bond: Bond, excerpt: Excerpt, result: Result) -> None:
    """`excerpt` is a stored fact's. The bond is locked."""
    fact = excerpt.memory
    later = bond.excerpts.filter(
        said_at__gt=fact.said_at,
        turn__lt=excerpt.turn_id,
        memory__kind=Memory.Kind.EVENT,
        memory__speaker=Speaker.PLAYER,
    )
    distance = MaxInnerProduct("vector", HalfVector(result.embeddings.one(excerpt.text)))
    known = KnownFact(fact.text, fact.about, Slot(fact.slot) if fact.slot else None, fact.value, excerpt.text)
    for event in later.defer("vector").order_by(distance)[:EVENTS_READ_AGAIN]:
        line = Line(Speaker.PLAYER, event.text, event.said_at.astimezone(bond.zone))
        (reading,) = builtin.read(Passage(cast_of(bond), [line], facts=[known]), result.embeddings)
        if any(proposal.replaces for proposal in reading.proposals):
            supersede(fact, event.memory)
            fact.save()
            return
