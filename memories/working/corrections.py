"""A triple never overrides a fact that the player has corrected or locked."""

from collections.abc import Sequence

from django.db.models import Q
from django.utils import timezone

from language.embedder import Embeddings, get_embedder
from language.labels import Slot
from language.script import LANGUAGES, folded, language_of
from language.terms import content_words
from memories.models import Bond, Memory, Speaker
from memories.readers import builtin
from memories.readers.proposals import Cast, KnownFact, Line, Passage
from memories.working.chain import Info
from memories.working.wording import wording

# Reading a note takes several milliseconds, so of many only those nearest to a settled fact are read.
MOST_JUDGED = 6
# A player has many of these, so a second value contradicts nothing by itself.
MANY_VALUED = frozenset(
    {Slot.LIKE, Slot.DISLIKE, Slot.HABIT, Slot.SKILL, Slot.PROJECT, Slot.BELIEF, Slot.POSSESSION, Slot.FAMILY}
)


def overridden(bond: Bond, notes: Sequence[Info]) -> dict[Info, Memory]:
    """The notes that would override a settled fact, each with that fact."""
    settled = Q(origin=Memory.Origin.PLAYER) | Q(locked=True)
    facts = list(bond.memories.filter(settled, kind=Memory.Kind.FACT, status=Memory.Status.ACTIVE)) if notes else []
    if not facts:
        return {}
    aliases = {folded(bond.player.name), folded(bond.player.external_id)}
    aliases |= {alias for language in LANGUAGES for alias in wording(language)["player"]}
    names = content_words(" ".join(aliases))
    told = {fact: content_words(fact.text) for fact in facts}
    embeddings = Embeddings(get_embedder())
    judged = _likeliest([note for note in notes if folded(note.subject) in aliases], facts, embeddings)
    clashes = {}
    for note in notes:
        # A note may say the same thing again.
        others = [fact for fact in facts if not _agrees(note, fact)]
        of_player = folded(note.subject) in aliases
        asked = content_words(f"{note.subject} {note.relation}") - names
        worded = (f for f in others if asked and asked <= told[f] and not (of_player and f.slot in MANY_VALUED))
        if fact := next(worded, None) or (_judged(bond, note, others, embeddings) if note in judged else None):
            clashes[note] = fact
    return clashes


def _agrees(note: Info, fact: Memory) -> bool:
    value = content_words(note.object)
    return folded(note.object) in folded(fact.text) or bool(value and value <= content_words(fact.text))


def _likeliest(notes: list[Info], facts: list[Memory], embeddings: Embeddings) -> list[Info]:
    if len(notes) <= MOST_JUDGED:
        return notes
    told = embeddings.of([fact.text for fact in facts])
    closeness = (embeddings.of([f"{note.relation} {note.object}" for note in notes]) @ told.T).max(axis=1)
    return [notes[number] for number in (-closeness).argsort()[:MOST_JUDGED]]


def _judged(bond: Bond, note: Info, facts: list[Memory], embeddings: Embeddings) -> Memory | None:
    """Read the note as though the player had said it. A relation may be a noun or a verb, so both are tried."""
    facts = [fact for fact in facts if fact.about == Speaker.PLAYER]
    if not facts:
        return None
    language, relation = language_of(note.relation + note.object), note.relation.replace("_", " ")
    said = [form.format(relation=relation, object=note.object) for form in wording(language)["as_said"]]
    passage = Passage(
        cast=Cast(bond.player.name, bond.character.name, bond.character.language),
        lines=[Line(Speaker.PLAYER, text, timezone.now(), number) for number, text in enumerate(said)],
        facts=[KnownFact(f.text, f.about, Slot(f.slot) if f.slot else None, f.value, f.text) for f in facts],
    )
    proposals = [p for reading in builtin.read(passage, embeddings) for p in reading.proposals]
    replaced = {number for proposal in proposals for number in proposal.replaces}
    slots = {proposal.slot for proposal in proposals if proposal.slot} - MANY_VALUED
    return next((fact for number, fact in enumerate(facts) if number in replaced or fact.slot in slots), None)
