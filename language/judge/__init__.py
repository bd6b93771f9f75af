"""Judgements learned from the examples in `training/`."""

from language.judge.cues import toward_answers
from language.judge.glance import Gist, gist
from language.judge.model import SHIPPED
from language.judge.topics import might_touch, touches_topics

__all__ = ["SHIPPED", "Gist", "gist", "might_touch", "touches_topics", "toward_answers"]
