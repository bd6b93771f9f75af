"""Noticing that a promise is no longer open. Time alone never closes one."""

from language.labels import Act
from memories.consolidate.fading import is_open_promise
from memories.consolidate.happenings import BySubject, Happening
from memories.models import Bond, Speaker

# The event must have all the promise's words, and be this close to it in meaning.
KEPT_CLOSENESS = 0.5


def conclude_promises(bond: Bond, happenings: list[Happening]) -> int:
    """Those that have been kept, and those that have been made again, so that the newer one stands for both."""
    promises = [happening for happening in happenings if is_open_promise(happening.memory)]
    if not promises:
        return 0
    newest = {(promise.memory.speaker, promise.telling.key): promise for promise in promises}
    done = BySubject(h for h in happenings if h.memory.act == Act.EVENT and not is_open_promise(h.memory))
    concluded = [
        promise.memory
        for promise in promises
        if promise is not newest[promise.memory.speaker, promise.telling.key]
        or any(_keeps(event, promise) for event in done.about(promise.telling.subject))
    ]
    for memory in concluded:
        memory.concluded = True
    return bond.memories.filter(pk__in=[memory.pk for memory in concluded]).update(concluded=True)


def _keeps(event: Happening, promise: Happening) -> bool:
    # A promise not to do something is never finished with.
    return (
        event.memory.said_at > promise.memory.said_at
        and event.memory.speaker in (promise.memory.speaker, Speaker.NARRATOR)
        and not (event.telling.negated or promise.telling.negated)
        and float(event.vector @ promise.vector) >= KEPT_CLOSENESS
    )
