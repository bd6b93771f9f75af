"""Having a reader read a batch of turns. Nothing here writes to a bond or holds a lock."""

import logging
import time
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from django.db.models import OuterRef, Subquery

from characters.sql import release_connection
from language.embedder import Embeddings, get_embedder
from language.labels import Slot
from language.llm import Llm, LlmError, get_llm
from memories.importance import Outlook, outlook_of
from memories.models import Bond, Excerpt, Memory, Tally, Turn
from memories.readers import builtin
from memories.readers import llm as llm_reader
from memories.readers.proposals import Cast, KnownFact, Line, Passage, Reading
from memories.recall.kinds import CAUTIONS
from memories.tally import tally

logger = logging.getLogger(__name__)

EARLIER_LINES = 4
# After the model has failed for good, batches go straight to the built-in reader for this long.
LLM_REST_SECONDS = 60

_resting_until: WeakKeyDictionary[Llm, float] = WeakKeyDictionary()


@dataclass(frozen=True)
class Result:
    turns: list[Turn]
    readings: list[Reading]
    # The turns just before, and the keys of the facts that the reader was shown.
    earlier: list[Turn]
    fact_keys: list[int]
    # By turn: what it asks, and all the texts that stand for it.
    questions: dict[int, str]
    pieces: dict[int, list[str]]
    # Holds the vector of every piece, so that the writer embeds nothing under the lock.
    embeddings: Embeddings
    outlook: Outlook


def read_turns(bond: Bond, turns: list[Turn], *, use_llm: bool = True) -> Result:
    earlier = _earlier_turns(bond, turns[0])
    facts = known_facts(bond)
    passage = Passage(
        cast=cast_of(bond),
        lines=[_line(bond, turn) for turn in turns],
        earlier=[_line(bond, turn) for turn in earlier],
        facts=list(facts.values()),
    )
    embeddings = Embeddings(get_embedder())
    readings = (_ask_llm(bond, passage) if use_llm else None) or builtin.read(passage, embeddings)
    lines = {turn.pk: line for turn, line in zip(turns, passage.lines, strict=True)}
    questions = {key: line.asked for key, line in lines.items()}
    pieces = {key: line.pieces(read.proposals) for (key, line), read in zip(lines.items(), readings, strict=True)}
    cautions = [p.value for reading in readings for p in reading.proposals if p.slot in CAUTIONS]
    embeddings.of([*cautions, *(piece for texts in pieces.values() for piece in texts)])
    return Result(turns, readings, earlier, list(facts), questions, pieces, embeddings, outlook_of(bond.character))


def _ask_llm(bond: Bond, passage: Passage) -> list[Reading] | None:
    llm, game = get_llm(), bond.character.game_id
    if llm is None:
        return None
    if time.monotonic() >= _resting_until.get(llm, 0):
        tally(game, Tally.Measure.LLM_CALLS)
        release_connection()
        try:
            readings, tokens = llm_reader.read(passage, llm)
        except LlmError as error:
            logger.warning("The LLM failed, so the built-in reader takes bond %s: %s", bond.pk, error)
            tally(game, Tally.Measure.LLM_FAILURES)
            _resting_until[llm] = time.monotonic() + LLM_REST_SECONDS
        else:
            tally(game, Tally.Measure.LLM_TOKENS, tokens)
            return readings
    tally(game, Tally.Measure.LLM_FALLBACKS, len(passage.lines))
    return None


def _earlier_turns(bond: Bond, first: Turn) -> list[Turn]:
    if not bond.pk:
        return []
    before = bond.turns.filter(conversation=first.conversation, at__lte=first.at, state=Turn.State.READ)
    latest = before.defer("vector", "terms").order_by("-at", "-id")[:EARLIER_LINES]
    return [turn for turn in reversed(latest) if turn.text]


def known_facts(bond: Bond) -> dict[int, KnownFact]:
    if not bond.pk:
        return {}
    words = (
        Excerpt.objects.filter(memory=OuterRef("pk"), is_detail=False).order_by("-said_at", "-id").values("text")[:1]
    )
    facts = bond.memories.filter(kind=Memory.Kind.FACT, status__in=[Memory.Status.ACTIVE, Memory.Status.FADED])
    found = facts.order_by("created_at", "id").values_list("pk", "text", "about", "slot", "value", Subquery(words))
    return {
        key: KnownFact(text, about, Slot(slot) if slot else None, value, said or text)
        for key, text, about, slot, value, said in found
    }


def cast_of(bond: Bond) -> Cast:
    her = bond.character
    return Cast(
        bond.player.name, her.name, her.language, her.description, her.style, tuple(her.goals), tuple(her.concerns)
    )


def _line(bond: Bond, turn: Turn) -> Line:
    return Line(turn.speaker, turn.text, turn.at.astimezone(bond.zone), turn.conversation, turn.day, turn.place)
