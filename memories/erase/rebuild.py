"""Making a memory true again to the excerpts that it has left."""

from language.labels import Act
from language.script import folded
from memories.importance import count_returns
from memories.models import Bond, Memory, Speaker
from memories.summaries import summarise


def rebuild(bond: Bond, memory: Memory) -> bool:
    """Reword and save the memory. False if nothing bears it out any more."""
    excerpts = list(memory.excerpts.select_related("turn").defer("vector", "turn__vector"))
    if not excerpts:
        return False
    basis = [excerpt for excerpt in excerpts if not excerpt.is_detail]
    if not basis:
        # A detail is something that was said, but it is not the fact or the deed that it once went with.
        basis = excerpts[:1]
        basis[0].is_detail = False
        basis[0].save(update_fields=["is_detail"])
        memory.kind, memory.act, memory.form = Memory.Kind.EVENT, Act.EVENT, Memory.Form.SINGLE
        memory.slot = memory.deed = ""
    if memory.form == Memory.Form.MERGED and len(basis) == 1:
        memory.form = Memory.Form.SINGLE

    text = basis[0].telling if memory.form == Memory.Form.SINGLE else summarise(memory, basis)
    if text is None:
        if not (memory.locked or memory.starred):
            return False
        memory.form, text = Memory.Form.SINGLE, basis[0].telling
    # The player's or the game's own wording is an excerpt too, and goes with it.
    if not any(excerpt.start == excerpt.end for excerpt in excerpts):
        memory.origin = Memory.Origin.INFERRED
    if memory.origin == Memory.Origin.INFERRED:
        memory.text = text
        source = basis[0] if memory.form == Memory.Form.SINGLE else basis[-1]
        if memory.kind == Memory.Kind.EVENT:
            memory.occurred_on, memory.day = source.occurred_on, source.day

    left = folded(" ".join(f"{e.text} {e.telling} {e.turn.place if e.turn else ''}" for e in excerpts))
    memory.people = [name for name in memory.people if folded(name) in left]
    memory.place = memory.place if folded(memory.place) in left else ""
    memory.value = memory.value if folded(memory.value) in left else ""
    if memory.about not in Speaker.values and folded(memory.about) not in left:
        memory.about = Speaker.CHARACTER if memory.speaker == Speaker.CHARACTER else Speaker.PLAYER
    memory.said_at = max(excerpt.said_at for excerpt in basis)
    recount(bond, memory)
    memory.save(update_fields=[f.name for f in Memory._meta.concrete_fields if f.name not in _NOT_REBUILT])
    return True


# Dropping another memory may have changed these since this one was loaded.
_NOT_REBUILT = {"id", "status", "replaced_by", "challenges"}


def recount(bond: Bond, memory: Memory) -> None:
    """Count again how often the memory was returned to, from the excerpts and mentions that are left."""
    mentions = list(memory.mentions.values_list("speaker", "at"))
    times = [*memory.excerpts.values_list("said_at", flat=True), *(at for by, at in mentions if by == Speaker.PLAYER)]
    days = {at.astimezone(bond.zone).date() for at in times}
    memory.returns, memory.touched_on = len(days) - 1, max(days)
    memory.mentioned_at = max((at for by, at in mentions if by == Speaker.CHARACTER), default=None)
    count_returns(memory)
