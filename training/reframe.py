"""Set a lasting statement in another frame: someone else's, a question, a wish, a joke.

The words stay and only the frame differs, which shows the model what makes a fact the speaker's own.
"""

import random
import re
from collections import defaultdict
from dataclasses import dataclass

from language.labels import Act, Slot
from language.script import language_of
from training.examples import FOLDER, Labels, LineExample, Marked, unmark

PEOPLE = {
    "zh": [
        "我妈",
        "我爸",
        "我姐",
        "我弟",
        "我室友",
        "我同事",
        "我朋友",
        "我舅舅",
        "我表妹",
        "我师兄",
        "我邻居",
        "我们老板",
        "我老婆",
        "他",
        "她",
        "老赵",
        "小吴",
        "村长",
        "我儿子",
    ],
    "en": [
        "my mom",
        "my dad",
        "my sister",
        "my cousin",
        "my roommate",
        "my boss",
        "my friend Ade",
        "my wife",
        "Priya",
        "the captain",
        "my son",
    ],
}
NAMES = {
    "zh": ["青禾", "小雨", "阿棠", "老板娘", "师姐", "月白", "林夕", "掌柜的", "星野", "若兰", "大叔", "苏苏"],
    "en": [
        "Wren",
        "Alice",
        "Marcus",
        "Jo",
        "Priya",
        "Tom",
        "Elena",
        "Dev",
        "Hannah",
        "Luis",
        "Becca",
        "Omar",
        "Katherine",
        "Ben",
        "Rosalind",
        "Nick",
        "Yuki",
        "Greg",
    ],
}
_SIGNS = {"holds": "", "ended": "-", "unsure": "?"}
_PREDICATE = {
    "zh": re.compile(r"\[(\w+):我((?:是|在|有|对|怕|不|最|从|一直|每|住|会|养|叫|特别|喜欢|爱|今年|信)[^我，\]]*)\]"),
    "en": re.compile(r"\[(\w+):[Ii]((?:'?m|'?ve| [a-z]+) [^,\]]*?)\.?\]"),
}
_FIRST_PERSON = re.compile(r"\b(?:i|im|me|my|myself|we|our)\b", re.IGNORECASE)
_THIRD_PERSON = {"am": "is", "have": "has", "do": "does", "don't": "doesn't", "dont": "doesnt", "go": "goes"}
_REGULAR = frozenset(
    [
        "live",
        "work",
        "run",
        "play",
        "love",
        "hate",
        "keep",
        "speak",
        "drive",
        "own",
        "get",
        "take",
        "eat",
        "drink",
        "sell",
        "make",
        "like",
        "collect",
    ]
)
_UNCHANGED = frozenset({"can", "can't", "cant", "cannot", "grew", "was"})


@dataclass(frozen=True)
class Predicate:
    slot: Slot
    # After "I", and after "she".
    first: str
    third: str
    source: Labels


class Reframer:
    def __init__(self, lines: list[LineExample], chance: random.Random) -> None:
        self.chance = chance
        self.frames = [row.split("|") for row in (FOLDER / "frames.txt").read_text("utf-8").splitlines()]
        self.predicates: dict[str, list[Predicate]] = defaultdict(list)
        for example in lines:
            language = language_of(example.line.text)
            found = _PREDICATE[language].search(example.line.source)
            if found and found[1] != "other" and example.labels and example.labels.importance <= 6:
                forms = (found[2], found[2]) if language == "zh" else _english_forms(found[2])
                self.predicates[language] += [Predicate(Slot(found[1]), *forms, example.labels)] if forms else []

    def line(self) -> LineExample:
        language, act, importance, standing, frame = self.chance.choice(self.frames)
        predicate = self.chance.choice(self.predicates[language])
        first, third = predicate.first, predicate.third
        if standing == "-":
            first, third = unmark(first).text, unmark(third).text
        mark = "other" if standing == "other" else f"{predicate.slot}{_SIGNS.get(standing)}"
        parts = {"<": f"[{mark}:", ">": "]", "…": first, "~": third, "@": self.chance.choice(PEOPLE[language])}
        source = frame.translate(str.maketrans(parts))
        if self.chance.random() < 0.8:
            source = source.replace("I am ", "I'm ").replace("I have been", "I've been")
        labels = Labels(Act(act), int(importance), None, None, predicate.source.topics)
        return LineExample(unmark(source), labels, ends=standing == "ended")


def _english_forms(words: str) -> tuple[str, str] | None:
    verb, rest = words.strip().split(" ", 1)
    verb = {"m": "am", "ve": "have"}.get(verb.lstrip("'"), verb)
    third = f"{verb}s" if verb in _REGULAR else verb if verb in _UNCHANGED else _THIRD_PERSON.get(verb)
    return (f"{verb} {rest}", f"{third} {rest}") if third and not _FIRST_PERSON.search(rest) else None


def addressed(line: Marked, chance: random.Random) -> Marked:
    """The same line with the listener's name in it, which must change nothing."""
    language = language_of(line.text)
    name, comma = chance.choice(NAMES[language]), "，" if language == "zh" else ", "
    if language == "zh" or chance.random() < 0.25:
        return unmark(f"{name}{comma}{line.source}")
    # After the first few words if they stand apart, and otherwise at the end.
    return unmark(
        re.sub(r"^[\w' ]{2,22}(?=[,.!])|.(?=[.!?]*$)", lambda found: found[0] + comma + name, line.source, count=1)
    )
