"""Removing rows, and mending what rested on them. Unless it says otherwise, each function needs the bond locked."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404

from memories.bonds import locked, reshape
from memories.erase.rebuild import rebuild, recount
from memories.models import Bond, Excerpt, Memory, Mention, RelationshipChange, Speaker, Turn
from memories.relationship import settle
from memories.working.undo import undo_tool_calls


def take_back_turn(bond: Bond, turn_id: str) -> None:
    """Lock the bond and take back the turn with this id."""
    with locked(bond):
        turn = get_object_or_404(bond.turns, external_id=turn_id)
        undo_tool_calls(bond, turn_id)
        take_back(bond, [turn])


def take_back(bond: Bond, turns: Collection[Turn]) -> None:
    """As though these turns had never been said. Their ids may be used again."""
    # A correction, which spans nothing of its turn, is the player's own.
    bond.excerpts.filter(turn__in=turns, start=F("end")).update(turn=None)
    keys = [turn.pk for turn in turns]
    for talk in bond.changes.filter(turn__in=turns, cause=RelationshipChange.TALK):
        _hand_on(bond, talk, without=keys)
    unsay(bond, turns)
    bond.turns.filter(pk__in=keys).delete()


def unsay(bond: Bond, turns: Collection[Turn], *, memories: Collection[int] | None = None) -> None:
    """Undo what came of these turns, or only their part in some memories, and leave the turns themselves."""
    excerpts = bond.excerpts.filter(turn__in=turns).exclude(start=F("end"))
    bond.changes.filter(turn__in=turns).exclude(cause=RelationshipChange.TALK).delete()
    mentions = Mention.objects.filter(turn__in=turns)
    mentioned = list(mentions.values_list("memory", flat=True))
    mentions.delete()
    remove_excerpts(bond, excerpts if memories is None else excerpts.filter(memory__in=memories, memory__locked=False))
    for memory in bond.memories.filter(pk__in=mentioned):
        recount(bond, memory)
        memory.save()
    settle(bond)


def forget(bond: Bond, memories: Collection[Memory]) -> None:
    """Let long-faded memories go. They were true, so what they outdated and did to the relationship stands."""
    bond.memories.filter(pk__in=[memory.pk for memory in memories]).delete()
    reshape(bond)


def remove_excerpts(bond: Bond, excerpts: QuerySet[Excerpt], *, was_true: bool = False) -> None:
    """Delete the excerpts, rebuild the memories that rested on them, and drop those that are left with nothing.

    What is erased, unlike what is taken back, may well have been true: a fact that it had outdated comes back in doubt.
    """
    touched = set(excerpts.values_list("memory", flat=True))
    excerpts.only("pk").delete()
    for memory in bond.memories.filter(pk__in=touched).order_by("id"):
        if not rebuild(bond, memory):
            if was_true:
                memory.replaces.filter(locked=False, origin=Memory.Origin.INFERRED).update(tentative=True)
            _drop(bond, memory)
    reshape(bond)


def clear_turns(turns: QuerySet[Turn]) -> None:
    """Take the words out of these turns. A row stays only as the source of an excerpt."""
    turns.filter(excerpts=None).only("pk").delete()
    turns.update(text="", terms=b"", vector=None, state=Turn.State.READ)


def _hand_on(bond: Bond, talk: RelationshipChange, *, without: list[int]) -> None:
    """A day of play stands on any of the player's lines that day."""
    midnight = talk.at.astimezone(bond.zone).replace(hour=0, minute=0, second=0, microsecond=0)
    that_day = bond.turns.filter(speaker=Speaker.PLAYER, at__gte=midnight, at__lt=midnight + timedelta(days=1))
    talk.turn_id = that_day.filter(state=Turn.State.READ).exclude(pk__in=without).values_list("pk", flat=True).first()
    if talk.turn_id:
        talk.save(update_fields=["turn"])
    else:
        talk.delete()
        bond.play_days.filter(date=midnight.date()).delete()


def _drop(bond: Bond, memory: Memory) -> None:
    # What contradicted it has nothing left to wait for, so the latest suggestion takes its place.
    heir = memory.suggestions.order_by("said_at", "id").values_list("pk", flat=True).last()
    if heir:
        memory.suggestions.filter(pk=heir).update(challenges=None, status=Memory.Status.ACTIVE)
        memory.suggestions.update(challenges=None, replaced_by=heir, status=Memory.Status.OUTDATED)
    # What it outdated now yields to whatever outdated it in turn, or else holds again.
    successor = heir or bond.memories.filter(pk=memory.pk).values_list("replaced_by", flat=True).first()
    status = Memory.Status.OUTDATED if successor else Memory.Status.ACTIVE
    memory.replaces.update(replaced_by=successor, status=status)
    memory.delete()
