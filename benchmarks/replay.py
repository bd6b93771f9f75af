"""Labelled talk, put through the real pipeline in this process, as the cues that recall would see."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from django.db import transaction

from benchmarks import stories
from benchmarks.conversations import Conversation, Question
from characters.editing import save_character
from characters.models import Game
from language.embedder import Embeddings, get_embedder
from memories.bonds import find_bond, save_player
from memories.models import Bond
from memories.recall.cue import Cue, read_surface, understand
from memories.recall.index import Index, index_of
from memories.remember import read_bond
from memories.turns import NewTurn, local_time, post_turns, recent_turns

STORIES = Path(__file__).parent.parent / "training/stories"


@dataclass(frozen=True)
class Moment:
    bond: Bond
    index: Index
    cue: Cue


def questions(chat: Conversation) -> Iterator[tuple[Question, Moment]]:
    bond = _told(_new_bond(chat.id, chat.character, chat.player, chat.language), chat.turns)
    return ((question, _moment(bond, question.text, chat.asked_at)) for question in chat.questions)


def training_stories() -> list[stories.Story]:
    return list(map(stories.load, sorted(STORIES.glob("*.txt"))))


def probes(told: Iterable[stories.Story]) -> Iterator[tuple[str, stories.Probe, Moment]]:
    """Each with its story's name."""
    for story in told:
        bond = _told(_new_bond(story.name, story.character, story.player, story.language), story.turns)
        index_of(bond)
        for probe in story.probes:
            with transaction.atomic():
                moment = _moment(_told(bond, probe.before), probe.text, datetime.fromisoformat(story.asked_at))
                transaction.set_rollback(True)
            yield story.name, probe, moment


def _new_bond(name: str, character: str, player: str, language: str) -> Bond:
    game, _ = Game.objects.get_or_create(name="benchmark")
    save_character(game, name, name=character, language=language)
    save_player(game, name, name=player)
    return find_bond(game, name, name)


def _told(bond: Bond, turns: list[dict[str, Any]]) -> Bond:
    ids = bond.character.game, bond.character.external_id, bond.player.external_id
    if new := [NewTurn(**turn | {"at": datetime.fromisoformat(turn["at"])}) for turn in turns]:
        read_bond(post_turns(find_bond(*ids), new).pk)
    return find_bond(*ids)


def _moment(bond: Bond, text: str, at: datetime) -> Moment:
    at = local_time(bond, at)
    recent = recent_turns(bond, at)
    cue = understand(bond, read_surface(bond, text, at=at, day=None), recent, Embeddings(get_embedder()))
    return Moment(bond, index_of(bond, keep=False), cue)
