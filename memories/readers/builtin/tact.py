"""Marking as grief what the character must never bring up unasked."""

from dataclasses import replace

from language.embedder import Embeddings
from language.judge.pain import pain
from language.labels import Feeling, Slot
from memories.readers.proposals import Line, Proposal, Reading

# Keeping quiet about something harmless costs little.
PAINFUL = 0.3
LEAST_IMPORTANCE = 3
# A longer turn may tell of several things, so each of its memories is judged alone.
ONE_SUBJECT_BYTES = 400
# These must come up when they matter, however they were told.
NEVER_PAINFUL = (Slot.ALLERGY, Slot.DIET, Slot.NAME)


def with_tact(line: Line, reading: Reading, embeddings: Embeddings) -> Reading:
    if line.speaker == "character" or not reading.proposals:
        return reading
    is_short = len(line.text.encode()) <= ONE_SUBJECT_BYTES
    subjects = [reading.proposals] if is_short else [(proposal,) for proposal in reading.proposals]
    marked: list[Proposal] = []
    for subject in subjects:
        marked += map(_as_grief, subject) if _hurts(line, subject, embeddings) else subject
    return replace(reading, proposals=tuple(marked))


def _as_grief(proposal: Proposal) -> Proposal:
    return proposal if proposal.slot in NEVER_PAINFUL else replace(proposal, feeling=Feeling.GRIEF)


def _hurts(line: Line, proposals: tuple[Proposal, ...], embeddings: Embeddings) -> bool:
    if all(proposal.importance < LEAST_IMPORTANCE for proposal in proposals):
        return False
    spans = sorted((span for made in proposals for span in (made.span, *made.details)), key=lambda span: span.start)
    return pain([line.text[span.start : span.end] for span in spans], embeddings) >= PAINFUL
