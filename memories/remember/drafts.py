"""A proposal as unsaved rows."""

from language.dates import find_periods
from language.embedder import Embeddings
from language.judge import gist
from language.labels import Deed, Feeling, Slot, Topic
from language.script import folded, language_of
from language.terms import search_terms, term_ids
from memories.importance import emotion_of, weigh
from memories.models import Bond, Excerpt, Memory, Speaker, Turn
from memories.readers.proposals import Proposal, Span
from memories.recall.cue import likely_topics
from memories.recall.kinds import CAUTIONS
from memories.remember.reading import Result
from memories.wording import has_sign

NAME_LENGTH = 128
SELF_HARM_IMPORTANCE = 7


def draft_memory(bond: Bond, turn: Turn, proposal: Proposal, deed: Deed | None, result: Result) -> Memory:
    span = proposal.span
    words = turn.text[span.start : span.end]
    hers = turn.speaker == Speaker.CHARACTER
    memory = Memory(
        bond=bond,
        # Whatever a reader makes of it, what the character says is never a fact about the player.
        kind=Memory.Kind.EVENT if hers and proposal.about == Speaker.PLAYER else proposal.kind,
        text=span.telling,
        language=language_of(words, bond.character.language),
        about=proposal.about[:NAME_LENGTH],
        speaker=turn.speaker,
        act=proposal.act,
        deed=deed or "",
        feeling=proposal.feeling or "",
        topics=_topics(proposal, result.embeddings),
        slot=proposal.slot or "",
        value=proposal.value,
        tentative=proposal.tentative,
        occurred_on=span.occurred_on,
        day=span.day,
        place=(turn.place or proposal.place)[:NAME_LENGTH],
        people=[name[:NAME_LENGTH] for name in proposal.people],
        said_at=turn.at,
        touched_on=turn.at.astimezone(bond.zone).date(),
        revision=bond.revision,
    )
    consequence = proposal.importance
    # Too much harm comes of missing one to leave it to a reader's judgement.
    if turn.speaker == Speaker.PLAYER and has_sign("self_harm", folded(words)):
        memory.feeling, consequence = Feeling.GRIEF, max(consequence, SELF_HARM_IMPORTANCE)
    weigh(memory, consequence=consequence, outlook=result.outlook, vector=result.embeddings.one(words))
    memory.emotion = proposal.emotion or emotion_of(memory)
    return memory


def _topics(proposal: Proposal, embeddings: Embeddings) -> list[str]:
    """An allergy is a matter of health, but what it is to decides when it matters: shellfish, at dinner."""
    matters: set[Topic] = set()
    if proposal.slot in CAUTIONS and proposal.value:
        matters = likely_topics(gist(proposal.value, embeddings))
    # A needless warning costs less than a missed one, so an allergy is to food unless it plainly is not.
    if proposal.slot == Slot.DIET or (
        proposal.slot == Slot.ALLERGY and not has_sign("not_food", folded(proposal.value))
    ):
        matters.add(Topic.FOOD)
    return list(dict.fromkeys([*sorted(matters), *proposal.topics]))


def draft_excerpt(memory: Memory, turn: Turn, span: Span, embeddings: Embeddings, *, is_detail: bool) -> Excerpt:
    excerpt = Excerpt(
        bond_id=memory.bond_id,
        memory=memory,
        turn=turn,
        start=span.start,
        end=span.end,
        text=turn.text[span.start : span.end],
        said_at=turn.at,
        telling=span.telling,
        occurred_on=span.occurred_on,
        day=span.day,
        is_detail=is_detail,
        revision=memory.revision,
    )
    index_excerpt(excerpt, embeddings)
    return excerpt


def index_excerpt(excerpt: Excerpt, embeddings: Embeddings) -> None:
    """Give an excerpt what finds it: the vector of its words, and their terms with any that the telling adds."""
    terms = search_terms(excerpt.text)
    terms += sorted(set(search_terms(excerpt.telling)) - set(terms))
    excerpt.terms = term_ids(terms).tobytes()
    excerpt.is_personal = has_sign("own", folded(excerpt.text))
    excerpt.is_dated = bool(find_periods(excerpt.text, excerpt.said_at.date()))
    excerpt.vector, excerpt.embedder = embeddings.one(excerpt.text), embeddings.embedder.name


def deed_carrier(proposals: tuple[Proposal, ...]) -> Proposal | None:
    """The memory of a line that its deed belongs to."""
    return max(proposals, key=lambda proposal: (proposal.kind == "event", proposal.importance), default=None)
