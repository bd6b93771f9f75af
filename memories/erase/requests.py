"""Erasing for a player: each is one transaction, and goes into the ledger that a restore replays."""

from collections.abc import Collection, Iterable
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Model, QuerySet

from memories.bonds import BondGoneError, locked, reshape
from memories.erase import ledger
from memories.erase.plan import Erasure, plan_erasure
from memories.erase.remove import clear_turns, remove_excerpts
from memories.hush import HUSH_FIELDS, hush
from memories.models import (
    Bond,
    Excerpt,
    Memory,
    Mention,
    PlayDay,
    Player,
    RelationshipChange,
    Speaker,
    Task,
    Triple,
    Turn,
)
from memories.relationship import settle
from memories.tombstones import bury, id_stone, line_stone
from memories.working.undo import drop_undo

_CONTENTS: tuple[type[Model], ...] = (RelationshipChange, Excerpt, Memory, Turn, Triple, Task, PlayDay)


def erase(
    bond: Bond,
    *,
    memories: Collection[Memory] = (),
    excerpts: Collection[Excerpt] = (),
    turns: Collection[Turn] = (),
    triples: Collection[Triple] = (),
    tasks: Collection[Task] = (),
    sparing: str = "",
) -> Erasure:
    """Remove these, the turns that hold them, the lines that repeat them, and all that was derived from them."""
    with locked(bond):
        plan = plan_erasure(
            bond, memories=memories, excerpts=excerpts, turns=turns, triples=triples, tasks=tasks, sparing=sparing
        )
        entry = ledger.entry_for(bond, plan)
        bury(id_stone(bond, turn.external_id) for turn in plan.turns)
        for model, rows in ((RelationshipChange, plan.changes), (Triple, plan.triples), (Task, plan.tasks)):
            model._default_manager.filter(pk__in=[row.pk for row in rows]).delete()
        remove_excerpts(bond, bond.excerpts.filter(pk__in=[excerpt.pk for excerpt in plan.excerpts]), was_true=True)
        _hush_if_latest(bond, plan.turns)
        clear_turns(bond.turns.filter(pk__in=[turn.pk for turn in plan.turns]))
        drop_undo(bond)
        settle(bond)
        ledger.append(entry)
    return plan


def clear_bond(bond: Bond) -> None:
    """Erase all that the character remembers of the player, and keep the player's preferences."""
    with locked(bond):
        stones = _empty(bond)
        settle(bond)
        reshape(bond)
        drop_undo(bond)
        ledger.append(ledger.Entry(scope="contents", uid=bond.uid, stones=stones))


@transaction.atomic
def clear_bonds(bonds: Iterable[Bond]) -> None:
    """Clear all of these bonds, or none."""
    for bond in sorted(bonds, key=lambda bond: bond.pk):
        clear_bond(bond)


@transaction.atomic
def erase_bonds(bonds: QuerySet[Bond]) -> None:
    """Erase the bonds themselves, which ends their tokens."""
    for bond in bonds.select_related("character", "player").order_by("id"):
        try:
            with locked(bond):
                entry = ledger.Entry(scope="bond", uid=bond.uid, stones=_empty(bond))
                bond.delete()
                ledger.append(entry)
        except BondGoneError:
            continue


@transaction.atomic
def erase_player(player: Player) -> None:
    """Erase the player and all their bonds, which ends their tokens and portal sessions."""
    row = Player.objects.select_for_update(no_key=True).filter(pk=player.pk)
    if row.first():
        erase_bonds(player.bonds.all())
        row.delete()
        ledger.append(ledger.Entry(scope="player", uid=player.uid))


def _hush_if_latest(bond: Bond, erased: list[Turn]) -> None:
    talk = bond.turns.order_by("at", "id").only("speaker", "at", "arrived_at", "bond")
    latest = talk.filter(speaker=Speaker.PLAYER).last()
    if latest and latest in erased:
        # The character's answer to it may still be on its way.
        hush(bond, latest.at, arrived_at=latest.arrived_at if latest == talk.last() else None)
        bond.save(update_fields=HUSH_FIELDS)


def _empty(bond: Bond) -> list[UUID]:
    stones = [line_stone(bond, name, digest) for name, digest in bond.turns.values_list("external_id", "digest")]
    bury(stones)
    Mention.objects.filter(memory__bond=bond).delete()
    # Plain deletes: the ORM would first load every row to follow links that all end inside the bond.
    with connection.cursor() as cursor:
        for model in _CONTENTS:
            cursor.execute(f"delete from {model._meta.db_table} where bond_id = %s", [bond.pk])
    return stones
