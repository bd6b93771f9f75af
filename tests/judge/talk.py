"""Reading a few lines with the built-in reader, and no database."""

from datetime import datetime

from language.embedder import Embeddings, default_embedder
from memories.readers.builtin import read
from memories.readers.proposals import Cast, KnownFact, Line, Passage

NOON = datetime(2026, 4, 6, 12)
CAST = Cast("", "青禾", "zh")


def lines_of(said):
    """A bare text is the player's; a pair names its speaker."""
    return [Line(*(("player", line) if isinstance(line, str) else line), NOON) for line in said]


def readings(*said, facts=(), earlier=(), cast=CAST, embeddings=None):
    passage = Passage(cast, lines_of(said), lines_of(earlier), list(facts))
    return read(passage, embeddings or Embeddings(default_embedder()))


def last(*said, **options):
    return readings(*said, **options)[-1]


def facts_in(reading, about="player"):
    return [proposal for proposal in reading.proposals if (proposal.kind, proposal.about) == ("fact", about)]


def kept(text, reading):
    """The words of the line that recall could find."""
    return [text[span.start : span.end] for p in reading.proposals for span in (p.span, *p.details)]


def known(words, slot, value, about="player"):
    return KnownFact(words, about, slot, value, words)
