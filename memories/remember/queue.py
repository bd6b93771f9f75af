"""Unread rows are the queue. One reader at a time holds a bond's lease, and takes its turns in order."""

import logging
import time
import uuid
from datetime import timedelta

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Length, Now

from characters.sql import release_connection
from language.embedder import EmbedderError
from language.llm import get_llm
from memories.bonds import BondGoneError, load_bond, locked
from memories.models import Bond, Turn
from memories.recall.index import index_of
from memories.remember.reading import read_turns
from memories.remember.writer import write

logger = logging.getLogger(__name__)

# A lease outlasts the slowest batch. After a crash, the bond waits for it to run out.
LEASE = timedelta(seconds=30)
LLM_LEASE = timedelta(minutes=3)
BATCH_TURNS = 200
LLM_BATCH_TURNS = 20
BATCH_LENGTH = 60_000
MAX_ATTEMPTS = 4
POLL_SECONDS = 0.02

# Not the fault of any turn.
OUTAGES = (OperationalError, InterfaceError, EmbedderError)


def read_soon(bond_id: int) -> None:
    """Ask a worker to read the bond. If the broker is down, the next sweep finds its turns."""

    def send() -> None:
        from memories import tasks  # which import this module

        try:
            (tasks.read_turns_with_llm if get_llm() else tasks.read_turns).delay(bond_id)
        except Exception as error:
            logger.warning("Could not queue bond %s for reading: %s", bond_id, type(error).__name__)

    transaction.on_commit(send)


def read_bond(bond_id: int, *, wait: bool = True) -> None:
    """Read the bond's unread turns. If another reader is at it, wait for them or leave it to them."""
    unread = Turn.objects.filter(bond=bond_id, state=Turn.State.UNREAD).order_by("id")
    if wait:
        # Only those stored so far, or busy writers could keep the caller waiting for ever.
        unread = unread.filter(pk__lte=unread.values_list("pk", flat=True).last() or 0)
    while unread.exists():
        lease = _take_lease(bond_id)
        if lease:
            try:
                _read_batch(bond_id, lease)
            except BondGoneError:
                return
            finally:
                Bond.objects.filter(pk=bond_id, lease=lease).update(lease=None, leased_until=None)
        elif wait:
            release_connection()
            time.sleep(POLL_SECONDS)
        else:
            return
    # A worker that found the lease taken has left its turns to this reader.
    if wait and Turn.objects.filter(bond=bond_id, state=Turn.State.UNREAD).exists():
        read_soon(bond_id)


def waiting_bonds(*, older_than: timedelta) -> list[int]:
    """Bonds whose turns have waited with no one reading them: their task was lost."""
    waiting = Turn.objects.filter(state=Turn.State.UNREAD, arrived_at__lt=Now() - older_than)
    return list(waiting.exclude(bond__leased_until__gt=Now()).values_list("bond", flat=True).distinct())


def retry_set_aside(turns: QuerySet[Turn]) -> int:
    stuck = turns.filter(state=Turn.State.SET_ASIDE)
    bonds = set(stuck.values_list("bond", flat=True))
    count = stuck.update(state=Turn.State.UNREAD, attempts=0)
    for bond_id in bonds:
        read_soon(bond_id)
    return count


def _take_lease(bond_id: int) -> uuid.UUID | None:
    lease, until = uuid.uuid4(), Now() + (LLM_LEASE if get_llm() else LEASE)
    free = Bond.objects.filter(Q(lease=None) | Q(leased_until__lt=Now()), pk=bond_id)
    return lease if free.update(lease=lease, leased_until=until) else None


def _read_batch(bond_id: int, lease: uuid.UUID) -> None:
    with transaction.atomic():
        # Under the bond's lock, like every write to its rows, and so that no erasure falls between the two reads.
        list(Bond.objects.select_for_update(no_key=True).filter(pk=bond_id).values_list("pk"))
        bond = load_bond(bond_id)
        turns = _next_turns(bond)
        batch = Turn.objects.filter(pk__in=[turn.pk for turn in turns])
        if turns and turns[0].attempts >= MAX_ATTEMPTS:
            logger.error("Set aside turn %s of bond %s: %s", turns[0].pk, bond_id, turns[0].failure or "crashed")
            batch.update(state=Turn.State.SET_ASIDE)
            return
        # Counted beforehand, so that a turn that kills its reader is set aside too.
        batch.update(attempts=F("attempts") + 1)
    if not turns:
        return
    shape = bond.reshaped
    try:
        result = read_turns(bond, turns)
        index_of(bond)  # loaded now, so that the writer has little to add while it holds the lock
        with locked(bond):
            if (bond.lease, bond.reshaped) == (lease, shape):
                write(bond, result)
            batch.filter(state=Turn.State.UNREAD, attempts__gt=0).update(attempts=F("attempts") - 1)
        if not connection.in_atomic_block:
            index_of(bond).prepare()  # now, rather than while a player waits for a recall
    except BondGoneError:
        raise
    except OUTAGES:
        _note(bond, batch, attempts=F("attempts") - 1)
        raise
    except Exception as error:
        logger.warning("Could not read %s turns of bond %s", len(turns), bond_id, exc_info=True)
        _note(bond, batch, failure=type(error).__name__)


def _note(bond: Bond, batch: QuerySet[Turn], **fields: object) -> None:
    with locked(bond):
        batch.filter(attempts__gt=0).update(**fields)


def _next_turns(bond: Bond) -> list[Turn]:
    unread = bond.turns.filter(state=Turn.State.UNREAD).order_by("id")
    sizes = unread.values_list("pk", "attempts", Length("text"))[: LLM_BATCH_TURNS if get_llm() else BATCH_TURNS]
    chosen: list[int] = []
    length = 0
    for key, attempts, size in sizes:
        length += size
        if chosen and (attempts or length > BATCH_LENGTH):
            break
        chosen.append(key)
        if attempts:  # it has failed before, so it goes alone
            break
    return list(unread.filter(pk__in=chosen))
