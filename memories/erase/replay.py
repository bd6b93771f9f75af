"""Carrying out the ledger's erasures on a restored database."""

from django.db import transaction

from memories.bonds import locked, reshape
from memories.erase.ledger import Entry
from memories.erase.remove import clear_turns
from memories.erase.requests import clear_bond, erase, erase_bonds, erase_player
from memories.models import Bond, Player
from memories.tombstones import buried, bury, id_stone


def replay_entries(entries: list[Entry]) -> int:
    missing = [entry for entry in entries if not buried([entry.id])]
    for entry in missing:
        with transaction.atomic():
            _replay(entry)
            bury([entry.id, *entry.stones])
    return len(missing)


def _replay(entry: Entry) -> None:
    if entry.scope == "player":
        for player in Player.objects.filter(uid=entry.uid):
            erase_player(player)
        return
    bonds = Bond.objects.filter(uid=entry.uid)
    for bond in bonds.select_related("character__game", "player"):
        if entry.scope == "parts":
            _erase_parts(bond, entry)
        elif bond.turns.filter(arrived_at__gt=entry.at).exists():
            continue  # the erasure never committed, and play went on
        elif entry.scope == "contents":
            clear_bond(bond)
        else:
            erase_bonds(bonds)


def _erase_parts(bond: Bond, entry: Entry) -> None:
    turns = {id_stone(bond, name): key for key, name in bond.turns.values_list("pk", "external_id")}
    excerpts = [
        excerpt
        for stone, start, end in entry.spans
        if stone in turns
        for excerpt in bond.excerpts.filter(turn=turns[stone], start__lt=end, end__gt=start)
    ]
    erase(
        bond,
        memories=list(bond.memories.filter(uid__in=entry.memories)),
        excerpts=excerpts,
        triples=list(bond.triples.filter(pk__in=entry.triples, created_at__lte=entry.at)),
        tasks=list(bond.tasks.filter(pk__in=entry.tasks, used_at__lte=entry.at)),
    )
    with locked(bond):
        clear_turns(bond.turns.filter(pk__in=[turns[stone] for stone in entry.stones if stone in turns]))
        reshape(bond)
