"""What people call each field, in a header or as a JSON key."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from django.utils.translation import gettext as _

from characters.files.contents import listed, printable, refusal
from language.script import HAN, folded

# The first two are the headers that an export writes, in English and in Chinese.
NAMES = {
    "id": "id 编号 entry_id 条目id",
    "content": "content 内容 text memory cognition 记忆 记忆内容 核心记忆内容 正文 文本 自我认知 自我陈述 条目",
    "emotion": "emotion 情绪 feeling mood 情感 情感基调 感情",
    "triggers": "triggers 触发词 trigger trigger_words keywords keyword keys tags 关键词 关键字 标签 触发",
    "weight": "weight 权重 importance 记忆权重 分量 重要度 重要性",
    "manifestation": "manifestation 行为表现 manner behaviour behavior 表现 行为 神态 动作",
    "is_secret": "is_secret 是否秘密 secret private hidden 秘密 是否为秘密 保密 是否保密 "
    "隐私 是否隐私 隐私状态 私密 是否私密 隐藏",
    "tier": "tier 层级 layer 层次 记忆层级",
    "secret_threshold": "secret_threshold 所需好感度 affinity_needed threshold 好感度 好感度阈值 秘密阈值",
    "needs_rewrite": "needs_rewrite 待改写",
    "character_id": "character_id 角色id 角色编号",
    "character_name": "character_name 角色名 character 角色 角色名称 角色名字",
    "memory_palace": "memory_palace 记忆库 palace memories 记忆宫殿",
    "question": "question 问题 questions q 问 提问",
    "answer": "answer 答案 answers a 答 回答 回复",
}


def _bare(name: str) -> str:
    return re.sub(r"[\W_\d]+", "", name)


_FIELDS = {_bare(name): field for field, names in NAMES.items() for name in names.split()}


@lru_cache(maxsize=256)
def field_named(label: str) -> str | None:
    """The field meant by a label such as "Is Secret?", "权重（1-10）" or "内容 / Content"."""
    if len(label) > 60:
        return None
    plain = re.sub(r"(?<=\w)\s*[(\[【].*", "", folded(printable(label)))
    if field := _FIELDS.get(_bare(plain)):
        return field
    halves = re.sub(f"[^{HAN}]", "", plain), _bare(re.sub(f"[{HAN}]", "", plain))
    chinese, english = (_FIELDS.get(half) for half in halves)
    return chinese if chinese == english else None


def by_field(pairs: Iterable[tuple[str, Any]], where: str) -> dict[str, Any]:
    """Labelled values under their fields' own names. Triggers may be spread over several labels."""
    values: dict[str, Any] = {}
    for label, value in pairs:
        field = field_named(label)
        if field == "triggers" and field in values:
            values[field] = "\n".join(str(part) for part in (values[field], value) if part is not None)
        elif field in values:
            raise refusal(_("%(where)s: %(field)s is given twice.") % {"where": where, "field": field})
        elif field:
            values[field] = value
    return values


def unknown_labels(labels: Iterable[str]) -> list[str]:
    """A warning, if some labels mean nothing here."""
    unknown = [label for label in dict.fromkeys(labels) if label.strip() and not field_named(label)]
    return [_("Ignored, as Jide has no such field: %(names)s.") % {"names": listed(unknown)}] if unknown else []
