"""Weighing memories again for a character whom a designer has changed. Returns are counted as they are read."""

from characters.bulk import update_all
from memories.consolidate.happenings import load_vectors
from memories.importance import Factors, Outlook, emotion_of, weigh
from memories.models import Bond


def rescore(bond: Bond, outlook: Outlook) -> int:
    """The bond is locked. Returns how many memories now have another importance."""
    vectors, changed, moved = load_vectors(bond), [], 0
    for memory in bond.memories.filter(importance_fixed=False):
        if (own := vectors.get(memory.pk)) is None:
            continue
        importance, factors = memory.importance, memory.factors
        # An emotion that the LLM chose is not ours to replace.
        follows_rule = memory.emotion == emotion_of(memory)
        dearest = own[(own @ outlook.vectors.T).max(axis=1, initial=0).argmax()]
        weigh(memory, consequence=Factors(**factors).consequence, outlook=outlook, vector=dearest)
        if memory.factors != factors:
            memory.emotion = emotion_of(memory) if follows_rule else memory.emotion
            memory.revision = bond.revision
            changed.append(memory)
            moved += memory.importance != importance
    update_all(changed, ["importance", "factors", "emotion", "revision"])
    bond.scored_revision = bond.character.revision
    bond.save(update_fields=["scored_revision"])
    return moved
