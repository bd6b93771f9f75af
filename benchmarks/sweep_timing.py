"""The measurements of `benchmarks.sweep`, which sets Django up before it imports them."""

import json
import random
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from copy import copy
from datetime import timedelta
from pathlib import Path

from django.db import connection, transaction
from django.utils import timezone

from benchmarks.install import Install, wait_for
from benchmarks.year import FIRST_DAY, LINES_A_DAY, LIVES
from characters.editing import save_character
from characters.models import Game
from memories.bonds import find_bond
from memories.consolidate import consolidate, tasks
from memories.consolidate.due import quiet_bonds
from memories.consolidate.runs import sweep
from memories.models import Bond, Excerpt, Memory, PlayDay, Player, Turn
from memories.models.runs import Heartbeat, Run
from memories.remember import read_bond
from memories.turns import NewTurn, post_turns

DAYS_IN_A_CHANGED_BOND = 5


@contextmanager
def timed(figures: dict[str, object], name: str) -> Iterator[None]:
    began, cpu = time.perf_counter(), time.process_time()
    yield
    seconds = time.perf_counter() - began, time.process_time() - cpu
    figures[f"{name}_ms (wall, own CPU)"] = [round(1000 * part) for part in seconds]


def time_sizes(sizes: tuple[int, ...]) -> None:
    """The first pass finds every memory new. The next is the usual one, after a day of play."""
    for size in sizes:
        bond, day = _new_bond(f"size-{size}"), 0
        while not bond.pk or bond.memories.count() < size:
            bond, day = _play(bond, range(day, day + 5)), day + 5
        _analyse()
        consolidate(bond.pk, dry_run=True)  # loads the word lists
        figures: dict[str, object] = {"memories": bond.memories.count()}
        with timed(figures, "first_pass"):
            consolidate(bond.pk)
        _play(bond, range(day, day + 1))
        figures["memories_left"] = bond.memories.count()
        with timed(figures, "next_pass"):
            consolidate(bond.pk)
        print(json.dumps(figures), flush=True)


def time_sweeps(home: Path, *, idle: int, changed: int) -> None:
    """Through the broker and one real worker."""
    model = _play(_new_bond("model"), range(DAYS_IN_A_CHANGED_BOND))
    Bond.objects.update(changed_at=None)
    with closing(Install(home)) as install:
        install.start("worker")
        tasks.probe.delay("sweeps")
        wait_for(Heartbeat.objects.exists, "the worker")
        _time_sweep(model, changed // 10)
        _copies(model, idle, changed=False)
        for count in (0, changed // 10, changed):
            _time_sweep(model, count)


def _time_sweep(model: Bond, changed: int) -> None:
    figures: dict[str, object] = {"idle": Bond.objects.count(), "changed": changed}
    _copies(model, changed, changed=True)
    _analyse()
    with timed(figures, "finding"):
        quiet_bonds(model.character.game, timezone.now())
    with timed(figures, "sweep"):
        runs = sweep(Run.Cause.QUIET)
        while Run.objects.filter(finished_at=None).exists():
            time.sleep(0.1)
    figures["done"] = sum(Run.objects.get(pk=run.pk).done for run in runs)
    print(json.dumps(figures), flush=True)


def _new_bond(player: str) -> Bond:
    game, _ = Game.objects.get_or_create(name="sweep")
    save_character(game, "keeper", name=LIVES["en"].character, language="en")
    return find_bond(game, "keeper", player)


def _play(bond: Bond, days: range) -> Bond:
    """The numbers keep most lines apart, or a large bond would merge into a small one."""
    chance = random.Random(days.start)
    turns = [
        NewTurn(
            "player",
            f"{LIVES['en'].line(chance)[:-1]} at {chance.randrange(1, 13)}:{chance.randrange(60):02}.",
            at=FIRST_DAY + timedelta(day),
        )
        for day in days
        for _ in range(LINES_A_DAY)
    ]
    bond = post_turns(bond, turns)
    read_bond(bond.pk)
    return bond


@transaction.atomic
def _copies(model: Bond, count: int, *, changed: bool) -> None:
    """Bonds like the model. An idle one has no contents, since a sweep never opens it."""
    character = model.character
    players = (Player(game=character.game, external_id=uuid.uuid4().hex) for _ in range(count))
    state = {"revision": model.revision + 1, "scored_revision": character.revision}
    changed_at = timezone.now() - timedelta(hours=1) if changed else None
    bonds = Bond.objects.bulk_create(
        [
            Bond(character=character, player=p, changed_at=changed_at, **state)
            for p in Player.objects.bulk_create(players, 2000)
        ],
        2000,
    )
    if not changed:
        return
    turns, memories, excerpts, days = (
        list(kind.objects.filter(bond=model)) for kind in (Turn, Memory, Excerpt, PlayDay)
    )
    for bond in bonds:
        _insert(days, bond)
        new_turns = _insert(turns, bond)
        new_memories = _insert(memories, bond, uid=lambda _: uuid.uuid4(), replaced_by_id=lambda _: None)
        links = {"turn_id": new_turns.get, "question_id": new_turns.get, "memory_id": new_memories.get}
        _insert(excerpts, bond, **links)


def _insert(rows: list, bond: Bond, **changes: Callable) -> dict[int, int]:
    """Copy the rows into the bond, passing each named field through its function. Returns new keys by old."""
    copies = [copy(row) for row in rows]
    for row in copies:
        row.pk, row.bond_id = None, bond.pk
        for name, change in changes.items():
            setattr(row, name, change(getattr(row, name)))
    type(rows[0]).objects.bulk_create(copies)
    return {old.pk: new.pk for old, new in zip(rows, copies, strict=True)}


def _analyse() -> None:
    with connection.cursor() as cursor:
        cursor.execute("analyze")
