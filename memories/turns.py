"""Storing what was said."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.utils import timezone

from characters.bulk import insert_all
from characters.sql import Query
from memories.bonds import BondGoneError, find_bond, locked, saved
from memories.erase import take_back
from memories.hush import HUSH_FIELDS, hush, uses_up_hold, withholds
from memories.models import Bond, Speaker, Turn
from memories.screening import blocked_topics, unwanted
from memories.tombstones import buried, bury, id_stone, line_stone, text_digest

MAX_TURNS = 500
MAX_TURN_LENGTH = 20_000
MAX_BATCH_LENGTH = 1_000_000

QUIET_GAP = timedelta(minutes=30)
# A game that names its sessions decides where they end, but one left alone this long is over.
SESSION_GAP = timedelta(hours=12)

_LATEST = Query(
    """select {columns} from memories_turn t where t.bond_id = %(bond)s and t.at <= %(until)s
       order by t.at desc, t.id desc limit %(limit)s""",
    skip=("vector", "embedder", "terms", "failure", "arrived_at", "digest", "state", "attempts", "revision"),
    t=Turn,
)


@dataclass(frozen=True)
class NewTurn:
    speaker: str
    text: str
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    # Without an offset, it is in the player's time zone.
    at: datetime | None = None
    session: str = ""
    day: int | None = None
    place: str = ""
    # Said in a public scene.
    public: bool = False


def post_turns(bond: Bond, turns: Sequence[NewTurn], *, from_client: bool = False) -> Bond:
    """Commit the turns that may be stored, all or none, and return the saved bond. Reading them is the next step."""
    # Screening may run the embedder, so it comes before the lock.
    rules = (bond.paused, blocked_topics(bond))
    dropped = unwanted(bond, [turn.text for turn in turns])
    bond = saved(bond)
    try:
        with locked(bond):
            if rules != (bond.paused, blocked_topics(bond)):
                dropped = unwanted(bond, [turn.text for turn in turns])
            _store(bond, turns, dropped, from_client)
    except BondGoneError:
        fresh = find_bond(bond.character.game, bond.character.external_id, bond.player.external_id)
        return post_turns(fresh, turns, from_client=from_client)
    return bond


def recent_turns(bond: Bond, at: datetime, *, limit: int = 8) -> list[Turn]:
    """The last turns of the conversation that is going on at this time, oldest first."""
    # The margin allows for a game whose clock runs ahead.
    latest = _latest(bond, at + QUIET_GAP, limit) if bond.pk else []
    if not latest or at - latest[0].at > (SESSION_GAP if latest[0].session else QUIET_GAP):
        return []
    return [turn for turn in reversed(latest) if turn.conversation == latest[0].conversation and turn.text]


def local_time(bond: Bond, at: datetime | None) -> datetime:
    """The time, or now, in the player's time zone."""
    at = at or timezone.now()
    return at.astimezone(bond.zone) if at.tzinfo else at.replace(tzinfo=bond.zone)


def _store(bond: Bond, turns: Sequence[NewTurn], dropped: list[bool], from_client: bool) -> None:
    # The last word on an id wins, as it would across two calls.
    batch = {turn.id: (turn, text_digest(turn.text), drop) for turn, drop in zip(turns, dropped, strict=True)}
    stones = {name: (id_stone(bond, name), line_stone(bond, name, digest)) for name, (_, digest, _) in batch.items()}
    gone = buried([stone for pair in stones.values() for stone in pair])
    stored = {turn.external_id: turn for turn in bond.turns.filter(external_id__in=batch).only(*_KEPT_ON_EDIT)}

    state = [getattr(bond, name) for name in _MOVED_BY_TURNS]
    fresh: list[Turn] = []
    edited: list[Turn] = []
    withheld: list[uuid.UUID] = []
    for name, (turn, digest, drop) in batch.items():
        old = stored.get(name)
        if old and old.digest == digest:
            if turn.speaker == Speaker.PLAYER and withheld:  # the withheld line was not the player's last
                hush(bond, None)
            continue
        erased = not gone.isdisjoint(stones[name])
        if old and not erased:
            edited.append(old)
        at = old.at if old and not turn.at else local_time(bond, turn.at)
        follows_gap = turn.speaker == Speaker.PLAYER and bond.hushed_at is not None
        if turn.speaker == Speaker.PLAYER and not (old or erased):
            drop = uses_up_hold(bond) or drop
        if withholds(bond, turn.speaker, turn.text, at, timed=turn.at is not None, unwanted=drop or erased):
            withheld.append(stones[name][1])
            continue
        row = Turn(
            bond=bond,
            external_id=name,
            speaker=turn.speaker,
            text=turn.text,
            digest=digest,
            at=at,
            follows_gap=follows_gap,
            session=turn.session or (old.session if old else ""),
            day=turn.day,
            place=turn.place,
            public=turn.public,
            from_client=from_client,
        )
        row.conversation = old.conversation if old else _conversation(bond, row, fresh[-1] if fresh else None)
        fresh.append(row)

    if edited:
        take_back(bond, edited)
    insert_all(fresh)
    bury(withheld)
    if state != [getattr(bond, name) for name in _MOVED_BY_TURNS]:
        bond.save(update_fields=_MOVED_BY_TURNS)


_MOVED_BY_TURNS = (*HUSH_FIELDS, "conversations")
_KEPT_ON_EDIT = ("bond", "external_id", "digest", "at", "session", "conversation")


def _conversation(bond: Bond, turn: Turn, previous: Turn | None) -> int:
    if previous is None or not timedelta(0) <= turn.at - previous.at <= QUIET_GAP:
        # A late arrival belongs with the turns of its own time.
        candidates = [*_latest(bond, turn.at, 1), *([previous] if previous and previous.at <= turn.at else [])]
        previous = max(candidates, key=lambda candidate: candidate.at, default=None)
    if previous and (previous.session == turn.session if turn.session else turn.at - previous.at <= QUIET_GAP):
        return previous.conversation
    bond.conversations += 1
    return bond.conversations


def _latest(bond: Bond, until: datetime, limit: int) -> list[Turn]:
    return [turn for (turn,) in _LATEST.all(bond=bond.pk, until=until, limit=limit)]
