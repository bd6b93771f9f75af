"""What a player means by the name of a subject, going by `subjects.txt`."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from language.labels import Topic
from language.script import folded
from language.terms import search_terms

_LIST = re.compile(r"[,、;/&]|\b(?:and|or)\b|以及|(?<=.)和(?=..)|或者?")
_PADDING = re.compile(
    r"^(?:(?:anything|everything|stuff|things|talk) )?(?:about |related to |to do with )?(?:my |our |the )?"
    r"(?:关于|有关|一切|所有)?(?:我们?的?)?|[- ](?:stuff|things|matters|issues|problems|topics|related|info|situation)$"
    r"|(?:方面|相关|有关|上)?的?(?:事情?|话题|问题|情况|内容|一切)?$"
)


@dataclass(frozen=True)
class Subject:
    name: str
    # The whole topics that it covers. None, if it is narrower than any.
    topics: tuple[Topic, ...] = ()
    # Words that always touch it.
    cues: tuple[str, ...] = ()

    def is_cued(self, plain: str) -> bool:
        return bool(self.cues and _pattern(self.cues).search(plain))


def subjects_in(typed: str) -> list[Subject]:
    """One entry may list several. "Anything about my health" and "我的健康问题" are "health" and "健康"."""
    found = []
    for part in filter(None, map(str.strip, _LIST.split(folded(typed)))):
        name = part if _key(part) in listed() else _PADDING.sub("", part).strip() or part
        known = listed().get(_key(name))
        found.append(Subject(name, known.topics, known.cues) if known else Subject(name))
    return found


@cache
def listed() -> dict[str, Subject]:
    subjects: dict[str, Subject] = {}
    for row in Path(__file__).with_name("subjects.txt").read_text("utf-8").splitlines():
        if not row.startswith("#"):
            topics, _, words = row.partition(": ")
            names, _, cues = (part.split(", ") for part in words.partition(" | "))
            covered = () if topics == "-" else tuple(map(Topic, topics.split("+")))
            # A narrow subject's names translate one another, so each is a cue for the rest.
            always = tuple(filter(None, cues if covered else [*cues, *names]))
            subjects |= {_key(name): Subject(name, covered, always) for name in names}
    return subjects


def _key(name: str) -> str:
    return " ".join(search_terms(name)) or name if name.isascii() else name


@cache
def _pattern(cues: tuple[str, ...]) -> re.Pattern[str]:
    forms = (rf"(?<![a-z]){re.escape(cue)}(?:s|ed|ing)?(?![a-z])" if cue.isascii() else re.escape(cue) for cue in cues)
    return re.compile("|".join(forms))
