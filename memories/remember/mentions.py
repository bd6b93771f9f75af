"""Noticing when a turn comes back to an earlier memory. Recall writes nothing, so this is what reinforces."""

from collections.abc import Iterator
from itertools import accumulate, chain, pairwise

import numpy as np

from characters.bulk import insert_all, update_all
from language.labels import Act
from language.script import folded
from language.vectors import Vector
from memories.importance import NOTABLE
from memories.models import Bond, Memory, Mention, Speaker, Turn
from memories.recall.arrays import Rows
from memories.recall.index import Index, index_of
from memories.recall.loading import ACTS
from memories.remember.reading import Result
from memories.remember.rules import reinforce
from memories.wording import has_sign

# A turn mentions a memory when it is this close to one of its excerpts and has a rare term in common with it. The
# character is held to less: thinking that she has mentioned it costs nothing but a little silence.
PLAYER_CLOSENESS = 0.5
CHARACTER_CLOSENESS = 0.35
RARE_SHARE = 0.03
RARE_COUNT = 3
# One lunch is much like another, so a return to a trifle must also repeat this share of its terms.
TRIFLE, TRIFLE_SHARE = 3, 0.25
MOST_A_TURN = 2
# One product for many turns reads the bond's vectors once.
TURNS_AT_ONCE = 32


def note_mentions(bond: Bond, turns: list[Turn], result: Result) -> None:
    """The caller holds the lock, and has stored what came of these turns."""
    index = index_of(bond, keep=False)
    spoken = [turn for turn in turns if turn.speaker != Speaker.NARRATOR]
    if not spoken or not len(index.excerpts):
        return
    mentions = []
    lines = index.lines[["id", "at", "conversation"]][index.line_of]
    for turn, closeness in zip(spoken, _closeness(index, spoken, result), strict=True):
        (close,) = (
            closeness >= (PLAYER_CLOSENESS if turn.speaker == Speaker.PLAYER else CHARACTER_CLOSENESS)
        ).nonzero()
        near = lines[close]
        earlier = (near["at"] <= turn.at.timestamp()) & (near["conversation"] != turn.conversation)
        if turn.speaker == Speaker.CHARACTER:
            earlier |= (near["id"] < turn.pk) & (near["conversation"] == turn.conversation)
        if len(close := close[earlier]):
            close = close[_words_agree(index, turn, close) & ~_only_alike(index, turn, close)]
            ranked = index.memory_of[close[np.argsort(-closeness[close], kind="stable")]]
            for key in list(dict.fromkeys(index.memories["id"][ranked].tolist()))[:MOST_A_TURN]:
                mentions.append(Mention(memory_id=key, turn=turn, speaker=turn.speaker, at=turn.at))

    memories = Memory.objects.in_bulk({mention.memory_id for mention in mentions})
    for mention in mentions:
        memory = memories[mention.memory_id]
        if mention.speaker == Speaker.PLAYER:
            reinforce(bond, memory, mention.at)
        else:
            memory.mentioned_at = max(mention.at, memory.mentioned_at or mention.at)
    insert_all(mentions)
    for memory in memories.values():
        memory.revision = bond.revision
    update_all(list(memories.values()), _REINFORCED)


_REINFORCED = ["status", "touched_on", "returns", "importance", "factors", "mentioned_at", "revision"]


def _closeness(index: Index, turns: list[Turn], result: Result) -> Iterator[Vector]:
    """For each turn, how close its closest piece is to each excerpt."""
    for first in range(0, len(turns), TURNS_AT_ONCE):
        pieces = [result.pieces[turn.pk] for turn in turns[first : first + TURNS_AT_ONCE]]
        products = (index.excerpt_vectors @ result.embeddings.of(list(chain(*pieces))).T).T.copy()
        yield from (products[start:end].max(axis=0) for start, end in pairwise([0, *accumulate(map(len, pieces))]))


def _only_alike(index: Index, turn: Turn, excerpts: Rows) -> np.ndarray:
    """Telling of a new everyday event is no return to an older one or a habit like it, which would then never fade."""
    events = index.memories["act"] == ACTS.index(Act.EVENT)
    tells_news = turn.speaker == Speaker.PLAYER and events[index.memory_of[index.excerpts["line"] == turn.pk]].any()
    everyday = (events & (index.memories["importance"] < NOTABLE)) | index.memories["is_guessed_habit"]
    return everyday[index.memory_of[excerpts]] & (tells_news and not has_sign("looking_back", folded(turn.text)))


def _words_agree(index: Index, turn: Turn, excerpts: Rows) -> np.ndarray:
    terms = np.unique(np.frombuffer(turn.terms, "<u4"))
    rows, columns = index.excerpt_terms.find(terms)
    rare = np.bincount(columns, minlength=len(terms)) <= max(RARE_COUNT, RARE_SHARE * len(index.excerpts))
    shared = np.bincount(rows[rare[columns]], minlength=len(index.excerpts))[excerpts]
    trifle = (index.memories["importance"][index.memory_of[excerpts]] <= TRIFLE) & (turn.speaker == Speaker.PLAYER)
    return shared > trifle * TRIFLE_SHARE * index.excerpts["length"][excerpts]
