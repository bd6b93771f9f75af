"""A player takes back what they have just said: "don't keep that", or "sorry, I meant Tuesday"."""

from collections.abc import Collection, Sequence

from language.embedder import Embeddings
from language.judge import touches_topics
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


def asks_to_forget(turn: Turn, reading: Reading) -> bool:
    """Readers take "forget that I hate boats" for one more telling of the fact."""
    return turn.speaker == Speaker.PLAYER and bool(reading.forget or has_sign("forget_that", folded(turn.text).strip()))


def forget_on_request(
    bond: Bond, request: Turn, reading: Reading, before: Sequence[Turn], embeddings: Embeddings
) -> None:
    """`before` holds the player's earlier lines in the conversation, latest first."""
    later = bond.turns.filter(speaker=Speaker.PLAYER, pk__gt=request.pk).order_by("id")
    plain, turns = folded(request.text), [request]
    named = _facts_named(bond, request, embeddings)
    if reading.forget == "previous" and named is None:
        if not has_sign("onward", plain) or has_sign("backward", plain):
            turns += _on_its_subject(_just_said(request, before), plain, embeddings)
        elif following := later.first():
            turns += [following] if following.conversation == request.conversation and not following.follows_gap else []
        elif bond.hushed_at is None:  # else the next line has come, and was not kept
            hold_next_line(bond)
    erase(bond, turns=turns, memories=named or ())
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


def _on_its_subject(turns: list[Turn], request: str, embeddings: Embeddings) -> list[Turn]:
    """A request such as "forget what I said about my pills" does not mean a last line about something else."""
    found = sign("subject").search(request)
    if not found or has_sign("backward", request):
        return turns
    subject = next(filter(None, found.groups()))
    return turns if any(touches_topics([turn.text for turn in turns], [subject], embeddings)) else []


def _facts_named(bond: Bond, request: Turn, embeddings: Embeddings) -> list[Memory] | None:
    """The facts that "forget that I hate boats" says again, or None if the request states no fact."""
    found = sign("forget_that").match(folded(request.text).strip())
    if not found:
        return None
    statement, facts = next(filter(None, found.groups())), known_facts(bond)
    passage = Passage(cast_of(bond), [Line(Speaker.PLAYER, statement, request.at)], facts=list(facts.values()))
    stated = [proposal for proposal in builtin.read(passage, embeddings)[0].proposals if proposal.kind == "fact"]
    repeats = {proposal.repeats for proposal in stated}
    same = bond.memories.filter(pk__in=[key for number, key in enumerate(facts) if number in repeats], locked=False)
    # Erasing is for good, so the judge's word is not enough: the fact's key words must be there too.
    return [fact for fact in same if content_words(fact.value) & content_words(statement)] if stated else None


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
