"""Traditional text goes through the rules as Simplified, and comes back as it was written."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from language.script import simplified


@dataclass(frozen=True)
class Script:
    # The simplified form of each of the writer's traditional characters.
    _forward: dict[int, str]
    # The writer's own character for each one that the rules will see.
    _back: dict[str, str]

    @classmethod
    def of(cls, text: str) -> "Script":
        plain = simplified(text)
        if plain == text or len(plain) != len(text):
            return cls({}, {})
        # 麵 and 面 simplify alike. Where both are used, the one that would change is left as it is.
        back = {new: old for old, new in zip(text, plain, strict=True)} | {
            old: old for old, new in zip(text, plain, strict=True) if old == new
        }
        return cls({ord(old): new for new, old in back.items()}, back)

    def simplify(self, text: str) -> str:
        return text.translate(self._forward)

    def restore(self, text: str) -> str:
        if not self._back:
            return text
        traditional = _converter().convert(text)
        if len(traditional) != len(text):
            traditional = text
        return "".join(self._back.get(plain, ours) for plain, ours in zip(text, traditional, strict=True))


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("s2tw")
