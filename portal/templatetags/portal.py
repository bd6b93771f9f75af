from collections.abc import Sequence
from typing import Any

from django import template
from django.core.paginator import Page

from language.script import language_of
from memories.models import Memory
from memories.present import MemoryOut
from memories.relationship import Standing
from portal import wording

register = template.Library()

# How many cloth colours the stylesheet has.
CLOTHS = 6


@register.filter
def locale(text: str) -> str:
    """For `lang`, so that a line is set in its own language's type and read out in its voice."""
    return wording.LOCALES[language_of(str(text))]


@register.filter
def cloth(character_id: int) -> int:
    """A game's characters are mostly numbered in a row, which gives neighbours different covers."""
    return character_id % CLOTHS


@register.filter
def weight_words(weight: int) -> str:
    return _band(wording.WEIGHTS, weight)


@register.filter
def standing_words(standing: Standing, name: str) -> list[str]:
    return [_band(bands, getattr(standing, number)) % {"name": name} for number, bands in wording.STANDING.items()]


@register.filter
def reasons(memory: Memory, name: str) -> list[str]:
    return [why % {"name": name} for part, least, why in wording.REASONS if memory.factors.get(part, 0) >= least]


@register.filter
def emotion_words(emotion: str) -> object:
    return wording.EMOTIONS.get(emotion, "")


@register.filter
def depth_words(depth: str) -> object:
    return wording.DEPTHS[depth][0]


@register.filter
def task_state(state: str) -> object:
    return wording.TASK_STATES[state]


@register.filter
def of_kind(memories: Sequence[MemoryOut], kind: str) -> list[MemoryOut]:
    return [memory for memory in memories if memory.kind == kind]


@register.filter
def notice(code: str) -> object:
    return wording.NOTICES.get(code, "")


@register.filter
def page_numbers(page: Page) -> list[int | str]:
    return list(page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1))


def _band(bands: Sequence[tuple[int, Any]], number: int) -> str:
    return str(next(words for least, words in reversed(bands) if number >= least))
