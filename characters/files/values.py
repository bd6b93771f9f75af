"""Values as people type them, into the fields of an entry."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import PalaceEntry
from language.script import folded

SEPARATORS = re.compile("[,，、;；|｜\n\r\t]")
_BLANKS = {"", "-", "—", "--", "n/a", "na", "none", "null", "无"}
_YES = {"true", "yes", "y", "t", "1", "1.0", "是", "是的", "对", "真", "√", "✓", "✔", "secret", "秘密", "保密"}
_NO = {"false", "no", "n", "f", "0", "0.0", "否", "不", "不是", "假", "×", "✗", "public", "公开"} | _BLANKS
_TIER_NAMES = {
    PalaceEntry.Tier.CORE: ("core", "core identity", "根源", "根源记忆", "核心", "核心记忆"),
    PalaceEntry.Tier.EXPERIENCE: ("experience", "experiential", "experiential records", "经历", "经历记忆"),
    PalaceEntry.Tier.FRAGMENT: ("fragment", "fragments", "associative fragments", "琐碎", "片段", "碎片", "琐碎片段"),
}


def is_question_record(values: dict[str, Any]) -> bool:
    return any(values.get(name) not in (None, "") for name in ("question", "answer"))


def question_and_answer_advice() -> str:
    return _(
        "A palace holds no questions and answers. Write what she knows in her own voice, such as "
        '{"content": "When people ask my name, I say Wren. It is the only one I have kept."}'
    )


def entry_fields(values: dict[str, Any]) -> dict[str, Any]:
    """Raises a ValidationError by field. Limits are the model's to check."""
    if is_question_record(values):
        raise ValidationError(question_and_answer_advice())
    fields, errors = {}, {}
    for name, parse in _PARSERS.items():
        if name in values:
            try:
                fields[name] = parse(values[name])
            except ValidationError as error:
                errors[name] = error
    if errors:
        raise ValidationError(errors)
    return fields


def text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise ValidationError(_("This must be text."))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).strip()


def tags(value: Any) -> list[str]:
    """A list, a list written out in a cell, or words with any common separator."""
    if isinstance(value, list):
        return [text(item) for item in value]
    typed = text(value)
    if typed.startswith("[") and typed.endswith("]"):
        with suppress(ValueError, RecursionError):
            return tags(json.loads(typed))
        return [tag.strip(" '\"“”‘’") for tag in SEPARATORS.split(typed[1:-1])]
    return [tag.strip() for tag in SEPARATORS.split(typed)]


def yes_or_no(value: Any) -> bool:
    word = _word(value)
    if word not in _YES | _NO:
        raise ValidationError(_("“%(value)s” is neither yes nor no.") % {"value": word[:40]})
    return word in _YES


def _whole_number(value: Any) -> int | None:
    word = _word(value)
    if word in _BLANKS:
        return None
    with suppress(ValueError):
        # A decimal comma, and the apostrophe that keeps a cell as text.
        number = float(re.sub(",0{1,2}$", "", word).removeprefix("'"))
        if number.is_integer():
            return int(number)
    raise ValidationError(_("“%(value)s” is not a whole number.") % {"value": word[:40]})


def _weight(value: Any) -> int:
    weight = _whole_number(value)
    return PalaceEntry._meta.get_field("weight").get_default() if weight is None else weight


def _tier(value: Any) -> str:
    word = _word(value).partition("(")[0].strip()
    if word in _BLANKS:
        return ""
    for tier, names in _TIER_NAMES.items():
        if word in names:
            return tier.value
    raise ValidationError(_("“%(value)s” is not core, experience or fragment.") % {"value": word[:40]})


def _word(value: Any) -> str:
    return folded(text(value).encode(errors="replace").decode()[:60]).strip()


_PARSERS: dict[str, Callable[[Any], Any]] = {
    "content": text,
    "emotion": text,
    "triggers": tags,
    "weight": _weight,
    "manifestation": text,
    "is_secret": yes_or_no,
    "tier": _tier,
    "secret_threshold": _whole_number,
    "needs_rewrite": yes_or_no,
}
