"""Changing memories by hand: the player in the portal, or the game on their behalf."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from language.labels import Act, Feeling
from language.retell import player_name
from language.script import language_of
from memories.bonds import locked, saved
from memories.erase import erase
from memories.importance import fix_importance
from memories.models import Bond, Excerpt, Memory, Mention, Speaker, Tally, Turn
from memories.readers.proposals import Proposal, Span
from memories.remember.drafts import draft_memory, index_excerpt
from memories.remember.reading import Result, read_turns
from memories.remember.rules import reinforce, supersede
from memories.screening import on_blocked_topic
from memories.tally import tally
from memories.turns import QUIET_GAP, local_time
from memories.wording import wording

MAX_MEMORY_LENGTH = 2_000
MAX_TOPICS = 50
MAX_TOPIC_LENGTH = 100
# What is written by hand was thought worth the trouble.
LEAST_WRITTEN_IMPORTANCE = 5


def listed(bond: Bond) -> QuerySet[Memory]:
    """The bond's memories of every status. Suggestions are not memories yet."""
    return bond.memories.exclude(status=Memory.Status.SUGGESTED) if bond.pk else Memory.objects.none()


def suggestions(bond: Bond) -> QuerySet[Memory]:
    return bond.memories.filter(status=Memory.Status.SUGGESTED) if bond.pk else Memory.objects.none()


def add_memory(
    bond: Bond, *, kind: str, text: str, origin: str, importance: int | None = None, at: datetime | None = None
) -> Memory:
    """The same fact written again gives back the one that is there."""
    at = at or (_game_time(bond) if origin == Memory.Origin.GAME else None)
    memory, proposal, result = _read_written(bond, text, kind, at)
    memory.bond = bond = saved(bond)
    with locked(bond):
        _refuse_unwanted(bond, text)
        facts = bond.memories.filter(kind=Memory.Kind.FACT, status=Memory.Status.ACTIVE)
        if kind == Memory.Kind.FACT and (known := facts.filter(text=text, origin=origin).first()):
            return known
        memory.origin, memory.revision = origin, bond.revision
        if importance:
            fix_importance(memory, importance)
        memory.save()
        _written_excerpt(memory, result, turn_id=None).save()
        replaced = [key for number, key in enumerate(result.fact_keys) if number in proposal.replaces]
        for old in bond.memories.filter(pk__in=replaced, about=Speaker.PLAYER):
            supersede(old, memory)
            _save(bond, old)
        memory.save()
        tally(bond.character.game_id, Tally.Measure.WRITTEN)
    return memory


def correct(bond: Bond, uid: UUID, text: str) -> Memory:
    """Put the player's wording in place of the old, wherever recall could have drawn on that."""
    memory = get_object_or_404(listed(bond), uid=uid)
    if text == memory.text:
        return memory
    draft, _proposal, result = _read_written(bond, text, memory.kind)
    with locked(bond):
        # Pausing stops new memories, not the mending of old ones.
        _refuse_unwanted(bond, text, even_paused=False)
        memory = get_object_or_404(listed(bond), uid=uid)
        old = list(memory.excerpts.defer("vector"))
        _take_judgements(memory, draft)
        memory.slot = draft.slot or memory.slot
        memory.origin, memory.form, memory.tentative = Memory.Origin.PLAYER, Memory.Form.SINGLE, False
        if memory.status == Memory.Status.FADED:
            memory.status = Memory.Status.ACTIVE
        if draft.occurred_on != draft.touched_on:  # the correction names a date
            memory.occurred_on = draft.occurred_on or memory.occurred_on
        _save(bond, memory)
        excerpt = _written_excerpt(memory, result, turn_id=old[0].turn_id)
        excerpt.save()
        bond.changes.filter(excerpt__in=old).update(excerpt=excerpt)
        memory.suggestions.all().delete()
        erase(bond, excerpts=old, sparing=text)
    memory.refresh_from_db()
    return memory


def mark(bond: Bond, uid: UUID, **marks: bool) -> Memory:
    """Set `locked` or `starred`. Either brings a faded memory back."""
    with locked(bond):
        memory = get_object_or_404(listed(bond), uid=uid)
        for name, value in marks.items():
            setattr(memory, name, value)
        if any(marks.values()) and memory.status == Memory.Status.FADED:
            memory.status = Memory.Status.ACTIVE
        return _save(bond, memory)


def revive(bond: Bond, uid: UUID) -> Memory:
    """Bring a faded memory back, as though the player had just spoken of it."""
    with locked(bond):
        memory = get_object_or_404(listed(bond), uid=uid)
        if memory.status == Memory.Status.FADED:
            # Memory ages by days of play, which outlast the turns.
            day = bond.play_days.order_by("date").values_list("date", flat=True).last() or memory.touched_on
            latest = datetime.combine(day, time(12), bond.zone)
            Mention.objects.create(memory=memory, speaker=Speaker.PLAYER, at=latest)
            reinforce(bond, memory, latest)
            memory.status = Memory.Status.ACTIVE
        return _save(bond, memory)


def accept_suggestion(bond: Bond, uid: UUID) -> Memory:
    with locked(bond):
        memory = get_object_or_404(suggestions(bond), uid=uid)
        if old := memory.challenges:
            old.status, old.replaced_by = Memory.Status.OUTDATED, memory
            _save(bond, old)
            old.suggestions.exclude(pk=memory.pk).update(challenges=memory)
        memory.status, memory.challenges, memory.tentative = Memory.Status.ACTIVE, None, False
        return _save(bond, memory)


def dismiss_suggestion(bond: Bond, uid: UUID) -> None:
    with locked(bond):
        erase(bond, memories=[get_object_or_404(suggestions(bond), uid=uid)])


def set_preferences(
    bond: Bond, *, depth: str | None = None, paused: bool | None = None, blocked_topics: Sequence[str] | None = None
) -> Bond:
    topics = list(dict.fromkeys(filter(None, (topic.strip() for topic in blocked_topics or ()))))
    if len(topics) > MAX_TOPICS or any(len(topic) > MAX_TOPIC_LENGTH for topic in topics):
        message = _("Up to %(count)s topics, of up to %(length)s characters each.")
        raise ValidationError({"blocked_topics": message % {"count": MAX_TOPICS, "length": MAX_TOPIC_LENGTH}})
    bond = saved(bond)
    with locked(bond):
        bond.depth = depth or bond.depth
        bond.paused = bond.paused if paused is None else paused
        bond.blocked_topics = bond.blocked_topics if blocked_topics is None else topics
        bond.save(update_fields=["depth", "paused", "blocked_topics"])
    return bond


def _take_judgements(memory: Memory, draft: Memory) -> None:
    """All that was read into the old wording gives way to what the new one says."""
    if memory.place in memory.text and memory.place not in draft.text:
        memory.place = draft.place
    if (memory.feeling == Feeling.GRIEF) != (draft.feeling == Feeling.GRIEF):
        memory.factors, memory.importance, memory.emotion = draft.factors, draft.importance, draft.emotion
    for name in ("text", "language", "value", "topics", "feeling", "people"):
        setattr(memory, name, getattr(draft, name))
    if memory.speaker == Speaker.NARRATOR:  # the player's words are private
        memory.speaker = Speaker.PLAYER


def _game_time(bond: Bond) -> datetime | None:
    """Now, by the clock of a game that is in the middle of posting turns with times of its own."""
    latest = bond.turns.order_by("id").only("bond", "at", "arrived_at").last() if bond.pk else None
    return latest.at if latest and timezone.now() - latest.arrived_at < QUIET_GAP else None


def _read_written(bond: Bond, text: str, kind: str, at: datetime | None = None) -> tuple[Memory, Proposal, Result]:
    """Judge a written memory as the reader would have, had the player said it, and keep its wording."""
    if not text.strip() or len(text) > MAX_MEMORY_LENGTH:
        raise ValidationError({"text": _("Write between 1 and %(most)s characters.") % {"most": MAX_MEMORY_LENGTH}})
    language = language_of(text, bond.character.language)
    names = {player_name(name, language) for name in (bond.player.name, "")}
    named = re.compile(rf"(?<![a-z])(?:{'|'.join(map(re.escape, names))})(?![a-z])", re.IGNORECASE)
    spoken = named.sub(wording(language)["first_person"], text)
    turn = Turn(speaker=Speaker.PLAYER, text=spoken, at=local_time(bond, at), conversation=0)
    result = read_turns(bond, [turn], use_llm=False)

    today = turn.at.date() if kind == Memory.Kind.EVENT else None
    plain = Proposal(kind="event", span=Span(0, 0, "", today), about=Speaker.PLAYER, act=Act.EVENT, importance=0)
    found = max(result.readings[0].proposals, key=lambda p: (p.kind == kind, p.importance), default=plain)
    turn.text = text
    proposal = replace(
        found,
        kind=kind,  # type: ignore[arg-type]
        span=Span(0, len(text), text, today and (found.span.occurred_on or today)),
        importance=max(found.importance, LEAST_WRITTEN_IMPORTANCE),
        tentative=False,
    )
    return draft_memory(bond, turn, proposal, None, result), proposal, result


def _written_excerpt(memory: Memory, result: Result, *, turn_id: int | None) -> Excerpt:
    excerpt = Excerpt(
        bond=memory.bond,
        memory=memory,
        turn_id=turn_id,
        text=memory.text,
        telling=memory.text,
        said_at=memory.said_at,
        occurred_on=memory.occurred_on,
        day=memory.day,
        revision=memory.revision,
    )
    index_excerpt(excerpt, result.embeddings)
    return excerpt


def _refuse_unwanted(bond: Bond, text: str, *, even_paused: bool = True) -> None:
    if bond.paused and even_paused:
        raise ValidationError({"text": _("Memory is paused, so nothing was stored.")})
    if on_blocked_topic(bond, [text])[0]:
        raise ValidationError({"text": _("This touches a topic that is not to be remembered, so it was not stored.")})


def _save(bond: Bond, memory: Memory) -> Memory:
    memory.revision = bond.revision
    memory.save()
    return memory
