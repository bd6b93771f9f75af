"""A player takes back what they have just said: "don't keep that", or "sorry, I meant Tuesday"."""

from collections.abc import Collection, Sequence

from language.script import folded
from language.terms import content_words
from memories.erase import erase, unsay
from memories.models import Bond, Speaker, Turn
from memories.readers.proposals import Reading
from memories.wording import has_sign, names_of

# A correction stands in for a memory if it keeps this share of the memory's words.
KEPT_SHARE = 0.4


def forget_on_request(bond: Bond, request: Turn, reading: Reading, before: Sequence[Turn]) -> None:
    """`before` holds the player's earlier lines in the conversation, latest first."""
    turns = [request]
    if reading.forget == "previous" and not has_sign("onward", folded(request.text)):
        for turn in before:
            if turns[-1].follows_gap:  # what they mean is already gone
                break
            turns.append(turn)
            if turn.excerpts.exists() or len(content_words(turn.text)) > 1:
                break
    erase(bond, turns=turns)
    waiting = bond.turns.filter(speaker=Speaker.PLAYER, pk__gt=request.pk).order_by("id").values("pk")[:1]
    bond.turns.filter(pk__in=waiting).update(follows_gap=True)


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
