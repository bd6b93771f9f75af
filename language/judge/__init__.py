"""Judgements learned from the examples in `training/`."""

from language.judge.glance import Gist, gist
from language.judge.model import shipped_model
from language.judge.topics import touches_topics

__all__ = ["Gist", "gist", "shipped_model", "touches_topics"]
