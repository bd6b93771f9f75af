"""A triple never overrides a fact that the player has corrected or locked."""

from collections.abc import Sequence
from threading import Lock

from cachetools import LRUCache
from django.utils import timezone

from characters.sql import Query
from language.embedder import Embeddings, get_embedder
from language.labels import Slot
from language.script import LANGUAGES, folded, language_of
from language.terms import content_words
from memories.models import Bond, Memory, Speaker
from memories.readers import builtin
from memories.readers.proposals import Cast, KnownFact, Line, Passage
from memories.working.graph import Info
from memories.working.wording import wording

# Reading a note takes several milliseconds, so of many only those nearest to a settled fact are read.
MOST_JUDGED = 6
VERDICTS_KEPT = 50_000
# A player has many of these, so a second value contradicts nothing by itself.
MANY_VALUED = frozenset(
    {Slot.LIKE, Slot.DISLIKE, Slot.HABIT, Slot.SKILL, Slot.PROJECT, Slot.BELIEF, Slot.POSSESSION, Slot.FAMILY}
)

_SETTLED = Query(
    """select {columns} from memories_memory m
       where m.bond_id = %(bond)s and m.kind = 'fact' and m.status = 'active' and (m.origin = 'player' or m.locked)
       order by m.id""",
    m=Memory,
)
# Recall after recall carries the same notes. A verdict is the key of the fact that a note overrides, or None, and is
# found by a hash of the note and the facts, so that no words stay here.
_verdicts: LRUCache[int, int | None] = LRUCache(VERDICTS_KEPT)
_guard = Lock()


def overridden(bond: Bond, notes: Sequence[Info]) -> dict[Info, Memory]:
    """The notes that would override a settled fact, each with that fact."""
    facts = {fact.pk: fact for (fact,) in _SETTLED.all(bond=bond.pk)} if notes else {}
    if not facts:
        return {}
    basis = hash((bond.player.name, *((key, fact.text) for key, fact in facts.items())))
    keys = {note: hash((basis, note)) for note in notes}
    with _guard:
        verdicts = {note: _verdicts[key] for note, key in keys.items() if key in _verdicts}
    if unknown := [note for note in keys if note not in verdicts]:
        weighed = _weighed(bond, unknown, list(facts.values()))
        fresh = {note: fact.pk if fact else None for note, fact in weighed.items()}
        with _guard:
            _verdicts.update({keys[note]: verdict for note, verdict in fresh.items()})
        verdicts |= fresh
    return {note: facts[key] for note in keys if (key := verdicts.get(note))}


def _weighed(bond: Bond, notes: list[Info], facts: list[Memory]) -> dict[Info, Memory | None]:
    """For each note, the fact that it overrides or None. Those that there was no time to read are left out."""
    aliases = {folded(bond.player.name), folded(bond.player.external_id)}
    aliases |= {alias for language in LANGUAGES for alias in wording(language)["player"]}
    names = content_words(" ".join(aliases))
    told = {fact: content_words(fact.text) for fact in facts}
    plain = {fact: folded(fact.text) for fact in facts}
    embeddings = Embeddings(get_embedder())
    judged = _likeliest([note for note in notes if folded(note.subject) in aliases], facts, embeddings)
    verdicts: dict[Info, Memory | None] = {}
    for note in notes:
        # A note may say the same thing again.
        value, words = folded(note.object), content_words(note.object)
        others = [fact for fact in facts if value not in plain[fact] and not (words and words <= told[fact])]
        of_player = folded(note.subject) in aliases
        asked = content_words(f"{note.subject} {note.relation}") - names
        worded = (f for f in others if asked and asked <= told[f] and not (of_player and f.slot in MANY_VALUED))
        if (fact := next(worded, None)) or not of_player:
            verdicts[note] = fact
        elif note in judged:
            verdicts[note] = _judged(bond, note, others, embeddings)
    return verdicts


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
