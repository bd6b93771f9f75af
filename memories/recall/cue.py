"""Understanding the line that memory is asked to answer."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import pairwise
from typing import Any

import numpy as np

from language.clauses import sentences
from language.dates import Period, find_game_days, find_periods
from language.embedder import Embeddings
from language.judge import Gist, gist, toward_answers
from language.labels import Intent, Topic
from language.script import HAN, folded
from language.terms import TermIds, search_terms, term_ids
from language.vectors import Vector, unit
from memories.models import Bond, Speaker, Turn
from memories.recall.loading import SPEAKERS, TOPIC_BITS
from memories.wording import has_sign, sign

# A follow-up leans on this many turns before it, each counting this much of the one after.
FOLLOWED_TURNS = 3
LIKELY_FOLLOW_UP = 0.3
FOLLOWED_DECAY = 0.7
FOLLOWED_LENGTH = 300
CHARACTER_WEIGHT = 0.5
MOST_TERMS = 400
REMARK_SENTENCES = 3
LIKELY_TOPIC = 0.3

_OTHER: dict[str, str] = {Speaker.PLAYER: Speaker.CHARACTER, Speaker.CHARACTER: Speaker.PLAYER}
_LETTER = re.compile("[A-Za-z]")
_NAMED = re.compile("\0(?:['’]s(?![A-Za-z]))?")
_CALLED = re.compile(rf"^{_NAMED.pattern}(?:[,，!！~]| (?=[{HAN}]))|[,，] ?{_NAMED.pattern}(?=[^\w\0]*$)")


@dataclass(frozen=True)
class Terms:
    # Sorted, each with its weight.
    ids: TermIds
    weights: np.ndarray
    # Those that are more than one character.
    words: set[str]


@dataclass(frozen=True)
class Surface:
    """What the line's words say without any model."""

    text: str
    # Without the speakers' names.
    embedded: str
    at: datetime
    terms: Terms
    # In the order of the line.
    weight_of: dict[str, float]
    # The turns that those terms come from, if they are stored: the line itself, and those that a follow-up follows.
    own_turns: list[Turn]
    follows: bool
    periods: list[Period]
    day: int | None
    game_days: list[int]
    # The one speaker whom it speaks of by name. Failing that, whether it says "I" or "you".
    named: str | None
    has_pronoun: bool
    sounds_like_question: bool
    sounds_hungry: bool
    # "Do you remember the time that…?", which names all that it is about.
    asks_whether: bool
    # "What do you know about me?"
    asks_overview: bool
    asks_when: bool
    # It is in the past tense; or it plainly asks how things used to be, or are now.
    looks_back: bool
    asks_former: bool
    asks_present: bool


@dataclass(frozen=True)
class Cue(Surface):
    gist: Gist
    vector: Vector
    is_question: bool
    # By place in `SPEAKERS`, the chance that the line asks for the other speaker's words.
    wrong_teller: np.ndarray
    # The chance that it suggests doing something now.
    proposes: float
    # Its likely topics, as `TOPIC_BITS`.
    topics: int


def embedded_part(bond: Bond, text: str) -> str:
    return _without_names(bond, text)[1]


def read_surface(bond: Bond, text: str, *, at: datetime, day: int | None) -> Surface:
    periods, plain = find_periods(text, at.date()), folded(text)
    undated = text
    for period in reversed(periods):
        undated = f"{undated[: period.start]} {undated[period.end :]}"
    named, embedded = _without_names(bond, text)
    weight_of = _weighted(embedded_part(bond, undated) if periods else embedded, 1.0)
    has_pronoun = has_sign("pronoun", sign("reminder").sub("", plain))
    asks_former = has_sign("former", plain)
    return Surface(
        text=text,
        embedded=embedded,
        at=at,
        terms=_terms(weight_of),
        weight_of=weight_of,
        own_turns=[],
        follows=False,
        periods=_steering(periods, text, at.date()),
        day=day,
        game_days=find_game_days(text, day),
        named=named[0] if len(named) == 1 and not has_pronoun else None,
        has_pronoun=has_pronoun,
        sounds_like_question=has_sign("question", plain),
        sounds_hungry=has_sign("hunger", plain),
        asks_whether=has_sign("remembering", plain) and not has_sign("open_question", plain),
        asks_overview=has_sign("overview", plain),
        asks_when=has_sign("when", plain),
        looks_back=bool(periods) or asks_former or has_sign("past", plain),
        asks_former=asks_former,
        asks_present=not asks_former and has_sign("present", plain),
    )


def understand(bond: Bond, surface: Surface, recent: list[Turn], embeddings: Embeddings) -> Cue:
    text = surface.text
    if recent and recent[-1].text == text:
        surface = replace(surface, own_turns=recent[-1:])
    if surface.day is None and recent and recent[-1].day is not None:
        surface = replace(surface, game_days=find_game_days(text, recent[-1].day))
    vector = embeddings.one(surface.embedded)
    # The palace and the gist take this vector for the line's, so that it is embedded once.
    embeddings.keep([text], vector[None])
    sense = gist(text, embeddings)
    followed = [turn for turn in reversed(recent) if turn.text != text][:FOLLOWED_TURNS]
    if followed and not surface.named and sense.intents[Intent.FOLLOW_UP] >= LIKELY_FOLLOW_UP:
        before = [turn.text[-FOLLOWED_LENGTH:] for turn in followed]
        shares = FOLLOWED_DECAY ** np.arange(len(before), dtype=np.float32)
        vector = unit(FOLLOWED_DECAY * vector + shares @ embeddings.of(before))
        weight_of = surface.weight_of
        for share, line in zip(shares.tolist(), before, strict=True):
            weight_of = _weighted(embedded_part(bond, line), share) | weight_of
        surface = replace(surface, terms=_terms(weight_of), own_turns=surface.own_turns + followed, follows=True)

    is_question = sense.intent in (Intent.RECOLLECTION, Intent.FOLLOW_UP) or surface.sounds_like_question
    hungry = sense.intent != Intent.RECOLLECTION and surface.sounds_hungry
    named = surface.named if is_question else None
    tellers = sense.tellers if surface.has_pronoun else {named: 1.0}
    return Cue(
        **vars(surface) | dict[str, Any](named=named),
        gist=sense,
        vector=toward_answers(vector, embeddings.embedder),
        is_question=is_question,
        # The narrator may tell of either.
        wrong_teller=np.array([tellers.get(_OTHER.get(speaker, ""), 0) for speaker in SPEAKERS], np.float32),
        proposes=1.0 if hungry else sense.intents[Intent.PROPOSAL],
        topics=sum(TOPIC_BITS[topic] for topic in likely_topics(sense) | ({Topic.FOOD} if hungry else set())),
    )


def _steering(periods: list[Period], text: str, today: date) -> list[Period]:
    """Outside a question, "today" only dates the speaker's news, and so does any date in a long speech."""
    spans = sentences(text) if periods else []
    asking = [(start, end) for start, end in spans if has_sign("question", folded(text[start:end]))]
    return [
        period
        for period in periods
        if any(start <= period.start < end for start, end in asking)
        or (len(spans) <= REMARK_SENTENCES and not period.first == period.last == today)
    ]


def likely_topics(sense: Gist) -> set[Topic]:
    return {topic for topic, chance in sense.topics.items() if chance >= LIKELY_TOPIC}


def _weighted(text: str, share: float) -> dict[str, float]:
    """A lone Chinese character says less than a pair or a word."""
    return {term: share * (CHARACTER_WEIGHT if len(term) == 1 else 1) for term in search_terms(text)}


def _terms(weight_of: dict[str, float]) -> Terms:
    kept = list(weight_of)[-MOST_TERMS:]
    by_id = dict(zip(term_ids(kept).tolist(), map(weight_of.get, kept), strict=True))
    ids = sorted(by_id)
    weights = np.array([by_id[term] for term in ids], np.float32)
    return Terms(np.array(ids, np.uint32), weights, {term for term in kept if len(term) > 1})


def _without_names(bond: Bond, text: str) -> tuple[list[str], str]:
    """Which of the two speakers the text names, and the text without them: their names are in every conversation."""
    named: list[str] = []
    for speaker, name in ((Speaker.PLAYER, bond.player.name), (Speaker.CHARACTER, bond.character.name)):
        for form in dict.fromkeys([name, *name.split()]):
            text = _marked(text, form) if len(form) > 1 else text
        # Calling her by name does not ask about her.
        text, count = _NAMED.subn("", _CALLED.sub("", text))
        named += [speaker] * bool(count)
    return named, " ".join(text.split())


def _marked(text: str, name: str) -> str:
    """With a NUL, which no line holds, for the name as a word. A pattern for each name would take 1 ms to compile."""
    parts = text.split(name)
    joints = (name if _LETTER.search(before[-1:] + after[:1]) else "\0" for before, after in pairwise(parts))
    return parts[0] + "".join(map(str.__add__, joints, parts[1:]))
