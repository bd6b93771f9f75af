"""A player takes back what they have just said: "don't keep that", or "sorry, I meant Tuesday"."""

from collections.abc import Collection, Sequence

from language.embedder import Embeddings
from language.script import folded
from language.terms import content_words
from memories.erase import erase, unsay
from memories.hush import hold_next_line
from memories.models import Bond, Memory, Speaker, Turn
from memories.readers import builtin
from memories.readers.proposals import Line, Passage, Reading
from memories.remember.reading import cast_of, known_facts
from memories.wording import has_sign, names_of, sign

# A correction stands in for a memory if it keeps this share of the memory's words.
KEPT_SHARE = 0.4


def forget_on_request(
    bond: Bond, request: Turn, reading: Reading, before: Sequence[Turn], embeddings: Embeddings
) -> None:
    """`before` holds the player's earlier lines in the conversation, latest first."""
    later = bond.turns.filter(speaker=Speaker.PLAYER, pk__gt=request.pk).order_by("id")
    turns, named = [request], _facts_named(bond, request, embeddings)
    points_away = reading.forget == "previous" and not named
    if points_away and has_sign("onward", folded(request.text)):
        if not later.exists():
            hold_next_line(bond)
        turns += [turn for turn in later[:1] if turn.conversation == request.conversation and not turn.follows_gap]
    elif points_away:
        turns += _just_said(request, before)
    erase(bond, turns=turns, memories=named)
    bond.turns.filter(pk__in=later.values("pk")[:1]).update(follows_gap=True)


def _just_said(request: Turn, before: Sequence[Turn]) -> list[Turn]:
    turns = [request]
    for turn in before:
        if turns[-1].follows_gap:  # what they mean is already gone
            break
        turns.append(turn)
        if turn.excerpts.exists() or len(content_words(turn.text)) > 1:
            break
    return turns[1:]


def _facts_named(bond: Bond, request: Turn, embeddings: Embeddings) -> list[Memory]:
    """The facts that "forget that I hate boats" says again. Erasing is for good, so their key words must be in it."""
    found = sign("forget_that").match(folded(request.text))
    if not found:
        return []
    statement, facts = next(filter(None, found.groups())), known_facts(bond)
    passage = Passage(cast_of(bond), [Line(Speaker.PLAYER, statement, request.at)], facts=list(facts.values()))
    repeats = {proposal.repeats for proposal in builtin.read(passage, embeddings)[0].proposals}
    keys = [key for number, key in enumerate(facts) if number in repeats]
    said, same = content_words(statement), bond.memories.filter(pk__in=keys, locked=False)
    return [fact for fact in same if content_words(fact.value) & said]


def drop_slip(bond: Bond, slipped: Turn, reading: Reading, replaced: Collection[int | None]) -> list[int]:
    """Remove what the correction stands in for, and return the keys of the facts that those slips had outdated."""
    said = content_words(" ".join(proposal.span.telling for proposal in reading.proposals))
    wrong = []
    for memory in bond.memories.filter(excerpts__turn=slipped).distinct():
        words = content_words(memory.text) - content_words(" ".join(names_of(bond, memory.language).values()))
        if memory.pk in replaced or len(words & said) >= KEPT_SHARE * max(len(words), 1):
            wrong.append(memory.pk)
    outdated = list(bond.memories.filter(replaced_by__in=wrong).values_list("pk", flat=True))
    if wrong:
        unsay(bond, [slipped], memories=wrong)
    return outdated
