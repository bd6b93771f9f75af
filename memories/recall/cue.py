"""Understanding the line that memory is asked to answer."""

import re
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

import numpy as np

from language.dates import Period, find_game_days, find_periods
from language.embedder import Embeddings
from language.judge import Gist, gist, toward_answers
from language.labels import Intent, Topic
from language.script import HAN, folded
from language.terms import TermIds, search_terms, term_ids
from language.vectors import Vector, unit
from memories.models import Bond, Speaker, Turn
from memories.recall.slots import slots_asked_for
from memories.wording import has_sign, sign

# A follow-up leans on this many turns before it, each counting this much of the one after.
FOLLOWED_TURNS = 3
FOLLOWED_DECAY = 0.7
FOLLOWED_LENGTH = 300
CHARACTER_WEIGHT = 0.5
MOST_TERMS = 400
LIKELY_TOPIC = 0.3

_LETTER = re.compile("[A-Za-z]")
_NAMED = re.compile("\0(?:['’]s(?![A-Za-z]))?")
_CALLED = re.compile(rf"^{_NAMED.pattern}(?:[,，!！~]| (?=[{HAN}]))|[,，] ?{_NAMED.pattern}(?=[^\w\0]*$)")


@dataclass(frozen=True)
class Cue:
    gist: Gist
    at: datetime
    vector: Vector
    # The terms that are more than one character.
    words: set[str]
    # Sorted, each with its weight.
    terms: TermIds
    weights: np.ndarray
    periods: list[Period]
    game_days: list[int]
    # Whose words are asked for, if the line says.
    whose: str | None
    names_whose: bool
    is_question: bool
    asks_when: bool
    # It is in the past tense; or it plainly asks how things used to be.
    looks_back: bool
    asks_former: bool
    # It suggests doing something now, on these topics.
    proposes: bool
    proposed: set[Topic]
    # For a question: see `slots_asked_for`.
    slots: np.ndarray | None


def understand(
    bond: Bond, text: str, *, at: datetime, day: int | None, recent: list[Turn], embeddings: Embeddings
) -> Cue:
    periods = find_periods(text, at.date())
    named, subject = _without_names(bond, text)
    vector = embeddings.one(subject)
    # The palace and the gist take this vector for the line's, so that it is embedded once.
    embeddings.keep([text], vector[None])
    sense = gist(text, embeddings)

    undated = text
    for period in reversed(periods):
        undated = f"{undated[: period.start]} {undated[period.end :]}"
    weights = _weighted(_without_names(bond, undated)[1] if periods else subject, 1.0)
    if sense.intent == Intent.FOLLOW_UP:
        before = [turn.text[-FOLLOWED_LENGTH:] for turn in reversed(recent) if turn.text != text][:FOLLOWED_TURNS]
        shares = FOLLOWED_DECAY ** np.arange(len(before), dtype=np.float32)
        vector = unit(FOLLOWED_DECAY * vector + shares @ embeddings.of(before))
        for share, line in zip(shares.tolist(), before, strict=True):
            weights = _weighted(_without_names(bond, line)[1], share) | weights

    kept = list(weights)[-MOST_TERMS:]
    by_id = dict(zip(term_ids(kept).tolist(), map(weights.get, kept), strict=True))
    terms = sorted(by_id)
    plain = folded(text)
    is_question = sense.intent in (Intent.RECOLLECTION, Intent.FOLLOW_UP) or has_sign("question", plain)
    whose, names_whose = _whose(named, plain) if is_question else (None, False)
    hungry = sense.intent != Intent.RECOLLECTION and has_sign("hunger", plain)
    asks_former = has_sign("former", plain)
    return Cue(
        gist=sense,
        at=at,
        vector=toward_answers(vector, embeddings.embedder),
        words={term for term in kept if len(term) > 1},
        terms=np.array(terms, np.uint32),
        weights=np.array([by_id[term] for term in terms], np.float32),
        periods=periods,
        game_days=find_game_days(text, day),
        whose=whose,
        names_whose=names_whose,
        is_question=is_question,
        asks_when=has_sign("when", plain),
        looks_back=bool(periods) or asks_former or has_sign("past", plain),
        asks_former=asks_former,
        slots=slots_asked_for(vector, embeddings.embedder) if is_question else None,
        proposes=hungry or sense.intent == Intent.PROPOSAL,
        proposed=likely_topics(sense) | ({Topic.FOOD} if hungry else set()),
    )


def likely_topics(sense: Gist) -> set[Topic]:
    return {topic for topic, chance in sense.topics.items() if chance >= LIKELY_TOPIC}


def _weighted(text: str, share: float) -> dict[str, float]:
    """A lone Chinese character says less than a pair or a word."""
    return {term: share * (CHARACTER_WEIGHT if len(term) == 1 else 1) for term in search_terms(text)}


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


def _whose(named: list[str], plain: str) -> tuple[str | None, bool]:
    """Whose words a question asks for, and whether it names them."""
    plain = sign("reminder").sub("", plain)
    found = {speaker: sign(speaker).search(plain) for speaker in (Speaker.PLAYER, Speaker.CHARACTER)}
    if len(named) == 1 and not any(found.values()):
        return named[0], True
    # The first pronoun is the subject: "what did you tell me" asks for her words.
    first = min(((match.start(), speaker) for speaker, match in found.items() if match), default=(0, None))
    return first[1] if len(named) < 2 else None, False
