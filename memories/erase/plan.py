"""Working out everything that goes with a memory. The confirmation page shows this; erasing carries it out."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np
from django.db.models import Q, QuerySet

from language.script import LANGUAGES
from language.terms import content_words, term_ids, word_term
from memories.erase.echoes import Echoes
from memories.models import Bond, Excerpt, Memory, RelationshipChange, Speaker, Task, Triple, Turn
from memories.wording import names_of


@dataclass
class Erasure:
    excerpts: list[Excerpt] = field(default_factory=list)
    # Turns that lose their text: those that hold the excerpts, and those that repeat them.
    turns: list[Turn] = field(default_factory=list)
    triples: list[Triple] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)
    # Changes to the relationship that are undone.
    changes: list[RelationshipChange] = field(default_factory=list)
    # Memories left with no excerpt, and those that lose some and are rebuilt.
    memories: list[Memory] = field(default_factory=list)
    rebuilt: list[Memory] = field(default_factory=list)


@dataclass(frozen=True)
class Holdings:
    memories: int
    turns: int
    triples: int
    tasks: int


def holdings(bonds: Collection[Bond]) -> Holdings:
    """How much clearing these bonds would take."""
    rows = (Memory.objects.all(), Turn.objects.exclude(text=""), Triple.objects.all(), Task.objects.all())
    return Holdings(*(held.filter(bond__in=bonds).count() for held in rows))


def plan_erasure(
    bond: Bond,
    *,
    memories: Collection[Memory] = (),
    excerpts: Collection[Excerpt] = (),
    turns: Collection[Turn] = (),
    triples: Collection[Triple] = (),
    tasks: Collection[Task] = (),
    sparing: str = "",
) -> Erasure:
    """What erasing these would take. The words of `sparing`, a correction, do not count as erased."""
    chosen = Q(memory__in=memories) | Q(pk__in=[excerpt.pk for excerpt in excerpts]) | Q(turn__in=turns)
    going = _with_overlaps(bond, _excerpts(bond).filter(chosen))
    holders = {turn.pk for turn in turns} | {excerpt.turn_id for excerpt in going if excerpt.turn_id}
    held = list(_turns(bond).filter(pk__in=holders))

    names = " ".join(name for language in LANGUAGES for name in names_of(bond, language).values())
    # A line on which nothing else rests goes whole, with any words that no excerpt had picked up.
    staying = bond.excerpts.filter(turn__in=holders).exclude(pk__in=[excerpt.pk for excerpt in going])
    shared = set(staying.values_list("turn", flat=True))
    texts = [excerpt.text for excerpt in going] + [turn.text for turn in held if turn.pk not in shared]
    texts += [excerpt.telling for excerpt in going if excerpt.question_id]
    echoes = Echoes(texts, spared=content_words(f"{names} {sparing}"))
    echo_turns, echo_excerpts = _repeats(bond, echoes, going, held)

    plan = Erasure(excerpts=_with_overlaps(bond, [*going, *echo_excerpts]))
    holders |= {turn.pk for turn in echo_turns} | {excerpt.turn_id for excerpt in plan.excerpts if excerpt.turn_id}
    plan.turns = list(_turns(bond).filter(pk__in=holders).order_by("at", "id"))
    plan.triples = [
        t for t in bond.triples.defer("vector") if t in triples or echoes.in_note(t.embedded_text(), t.object)
    ]
    plan.tasks = [t for t in bond.tasks.all() if t in tasks or echoes.in_note(t.words, t.description)]
    undone = Q(excerpt__in=plan.excerpts) | Q(turn__in=turns)
    plan.changes = list(bond.changes.filter(undone).exclude(cause=RelationshipChange.TALK).select_related("excerpt"))

    touched = {excerpt.memory_id for excerpt in plan.excerpts} | {memory.pk for memory in memories}
    kept = bond.excerpts.filter(memory__in=touched).exclude(pk__in=[excerpt.pk for excerpt in plan.excerpts])
    standing = set(kept.values_list("memory", flat=True))
    for memory in bond.memories.filter(pk__in=touched).order_by("id"):
        (plan.rebuilt if memory.pk in standing else plan.memories).append(memory)
    return plan


def _excerpts(bond: Bond) -> QuerySet[Excerpt]:
    return bond.excerpts.defer("vector", "terms")


def _turns(bond: Bond) -> QuerySet[Turn]:
    return bond.turns.defer("vector", "terms")


def _with_overlaps(bond: Bond, excerpts: Iterable[Excerpt]) -> list[Excerpt]:
    """These excerpts, and any other memory's hold on the same words."""
    found = set(excerpts)
    spans = defaultdict(list)
    for excerpt in found:
        spans[excerpt.turn_id].append((excerpt.start, excerpt.end))
    for other in _excerpts(bond).filter(turn__in=spans.keys() - {None}):
        if any(start < other.end and other.start < end for start, end in spans[other.turn_id]):
            found.add(other)
    return sorted(found, key=lambda excerpt: excerpt.pk)


def _repeats(bond: Bond, echoes: Echoes, going: list[Excerpt], held: list[Turn]) -> tuple[list[Turn], list[Excerpt]]:
    """The other turns, and the excerpts of the character's lines, that repeat what is going."""
    if not echoes.words:
        return [], []
    # Stored terms rule out most rows before any text is cut into words.
    wanted = set(term_ids(word_term(word) for word in echoes.words).tolist())
    since = min([excerpt.said_at for excerpt in going] + [turn.at for turn in held])
    replies = _replies(bond, held) | {excerpt.question_id for excerpt in going if excerpt.question_id}

    sharing = _excerpts(bond).filter(pk__in=_holding(bond.excerpts.all(), wanted)).select_related("memory")
    others = list(sharing.exclude(pk__in=[excerpt.pk for excerpt in going]))
    hers = [excerpt for excerpt in others if excerpt.memory.speaker == Speaker.CHARACTER and not excerpt.memory.settled]
    for excerpt in others:
        if excerpt.memory.speaker != Speaker.CHARACTER:
            echoes.note_kept(excerpt.text)

    def repeats(text: str, turn_id: int | None, said_later: bool) -> bool:
        return echoes.in_reply(text) if turn_id in replies else said_later and echoes.in_line(text)

    # An unread line of the player's is new talk, not an echo.
    waiting = Q(speaker=Speaker.CHARACTER) & ~Q(state=Turn.State.READ)
    lines = (
        _turns(bond).filter(Q(pk__in=_holding(bond.turns.all(), wanted)) | waiting).exclude(pk__in=[t.pk for t in held])
    )
    turns = [turn for turn in lines if repeats(turn.text, turn.pk, turn.at >= since)]
    excerpts = [excerpt for excerpt in hers if repeats(excerpt.text, excerpt.turn_id, excerpt.said_at >= since)]
    # An answer that was completed from an echo carries its words.
    asked = {turn.pk for turn in (*turns, *held)}
    excerpts += [excerpt for excerpt in others if excerpt.question_id in asked and echoes.in_reply(excerpt.telling)]
    return turns, excerpts


def _holding(rows: QuerySet, wanted: set[int]) -> list[int]:
    terms = rows.order_by().values_list("pk", "terms")
    return [key for key, packed in terms if not wanted.isdisjoint(np.frombuffer(packed, "<u4").tolist())]


def _replies(bond: Bond, held: list[Turn]) -> set[int]:
    """The character's lines that directly follow these turns."""
    starts = {turn.pk for turn in held if turn.speaker != Speaker.CHARACTER}
    talk = bond.turns.filter(conversation__in={turn.conversation for turn in held}).order_by("conversation", "at", "id")
    replies: set[int] = set()
    answering, answered = None, False
    for key, speaker, conversation in talk.values_list("pk", "speaker", "conversation"):
        if key in starts:
            answering, answered = conversation, False
        elif speaker == Speaker.CHARACTER and conversation == answering:
            replies.add(key)
            answered = True
        elif answered:
            answering = None
    return replies
