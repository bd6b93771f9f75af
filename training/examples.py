"""Read the labelled files. README.md gives their format."""

import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from language.judge.glance import KINDS, TELLERS
from language.judge.heads import SLIP, Relation, Standing
from language.labels import Act, Deed, Feeling, Intent, Slot, Topic

FOLDER = Path(__file__).parent
# One example in this many is kept out of training, for the report.
HELD_OUT = 10
# Among so many oblique lines, the plainest wording would be the least practised.
PLAIN_REPEATS = 3

_MARK = re.compile(r"\[([a-z]+)([-?]?):([^\[\]]*)\]|\{([^{}]*)\}")
_STANDINGS = {"": Standing.HOLDS, "-": Standing.ENDED, "?": Standing.UNSURE}

Example = TypeVar("Example")


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    standing: Standing
    slot: Slot | None
    value: str


@dataclass(frozen=True)
class Marked:
    """A text as it was typed, and what was marked in it."""

    source: str
    text: str
    marks: tuple[Mark, ...]
    values: tuple[tuple[int, int], ...]

    @property
    def own(self) -> list[Mark]:
        """What holds of the speaker."""
        return [mark for mark in self.marks if mark.standing in (Standing.HOLDS, Standing.UNSURE)]


@dataclass(frozen=True)
class Labels:
    act: str
    importance: int
    deed: Deed | None
    feeling: Feeling | None
    topics: tuple[Topic, ...]


@dataclass(frozen=True)
class LineExample:
    line: Marked
    # The lines of a pair have marks only.
    labels: Labels | None = None
    before: Marked | None = None
    # Whether it ends a fact, where that is known.
    ends: bool | None = None
    # The slot of that fact, where no mark shows it.
    ended_slot: Slot | None = None


@dataclass(frozen=True)
class PairExample:
    relation: Relation
    earlier: Marked
    later: Marked


@dataclass(frozen=True)
class IntentExample:
    intent: Intent
    topics: tuple[Topic, ...]
    text: str


@dataclass(frozen=True)
class AskExample:
    intent: Intent
    teller: str | None
    kinds: tuple[str, ...]
    text: str


class PainExample(NamedTuple):
    hurts: bool
    text: str


class CueExample(NamedTuple):
    memory: str
    cue: str
    other_cue: str


@dataclass(frozen=True)
class Examples:
    lines: list[LineExample]
    pairs: list[PairExample]
    intents: list[IntentExample]
    asks: list[AskExample]
    pains: list[PainExample]
    # By life.
    cues: list[list[CueExample]]

    def part(self, *, held_out: bool) -> "Examples":
        """A text's own hash decides, so adding examples never moves an old one across."""

        def chosen(text: str) -> bool:
            return (zlib.crc32(text.encode()) % HELD_OUT == 0) == held_out

        return Examples(
            [example for example in self.lines if chosen(example.line.text)],
            [example for example in self.pairs if chosen(example.earlier.text)],
            [example for example in self.intents if chosen(example.text)],
            [example for example in self.asks if chosen(example.text)],
            [example for example in self.pains if chosen(example.text)],
            [life for life in self.cues if chosen(life[0].memory)],
        )


def load() -> Examples:
    return Examples(
        _read("lines", _line),
        _read("updates", _pair),
        _read("intents", _intent),
        _read("asks", _ask),
        _read("pains", _pain),
        _lives(),
    )


def unmark(source: str) -> Marked:
    text, marks, values, cursor = "", [], [], 0
    for found in _MARK.finditer(source):
        text += source[cursor : found.start()]
        cursor = found.end()
        name, sign, clause, bare_value = found.groups()
        if name is None:
            values.append((len(text), len(text) + len(bare_value)))
            text += bare_value
            continue
        inner = unmark(clause)
        if not inner.values:
            raise ValueError("a mark has no {value}")
        values += [(len(text) + start, len(text) + end) for start, end in inner.values]
        mark = Mark(len(text), len(text) + len(inner.text), Standing.OTHER, None, inner.text[slice(*inner.values[0])])
        marks.append(mark if name == "other" else replace(mark, standing=_STANDINGS[sign], slot=Slot(name)))
        text += inner.text
    return Marked(source, text + source[cursor:], tuple(marks), tuple(values))


def _read(folder: str, parse: Callable[[str], Example]) -> list[Example]:
    examples = []
    for path in sorted((FOLDER / folder).glob("*.txt")):
        for number, row in enumerate(path.read_text("utf-8").splitlines(), 1):
            try:
                examples += [parse(row)] * (PLAIN_REPEATS if "plain" in path.stem else 1) if row.strip() else []
            except ValueError as error:
                raise ValueError(f"{path}, line {number}: {error}") from error
    return examples


def _lives() -> list[list[CueExample]]:
    texts = (path.read_text("utf-8") for path in sorted((FOLDER / "cues").glob("*.txt")))
    blocks = (block.strip() for text in texts for block in text.split("\n\n"))
    return [[CueExample(*row.split("|")) for row in block.splitlines()] for block in blocks if block]


def _line(row: str) -> LineExample:
    act, importance, deed, feeling, topics, said = row.split("|", 5)
    before, _, text = said.rpartition(" >> ")
    bare = act.removeprefix("c:")
    labels = Labels(
        SLIP if bare == SLIP else Act(bare),
        range(11).index(int(importance)),
        None if deed == "-" else Deed(deed),
        None if feeling == "-" else Feeling(feeling),
        _topics(topics),
    )
    line = unmark(text)
    ends = labels.act == Act.FIX or any(mark.standing is Standing.ENDED for mark in line.marks)
    # Big news often ends a fact that no mark shows.
    unknown = not ends and not labels.deed and labels.act == Act.EVENT and labels.importance >= 5
    return LineExample(line, labels, unmark(before) if before else None, None if unknown else ends)


def _pair(row: str) -> PairExample:
    relation, earlier, later = row.split("|")
    pair = PairExample(Relation(relation), unmark(earlier), unmark(later))
    if not pair.earlier.marks:
        raise ValueError("the earlier line states no fact")
    return pair


def _intent(row: str) -> IntentExample:
    intent, topics, text = row.split("|", 2)
    return IntentExample(Intent(intent), _topics(topics), text)


def _ask(row: str) -> AskExample:
    intent, teller, kinds, text = row.split("|", 3)
    known = tuple(KINDS[KINDS.index(kind)] for kind in kinds.split("+") if kind != "-")
    return AskExample(Intent(intent), TELLERS[TELLERS.index(None if teller == "-" else teller)], known, text)


def _pain(row: str) -> PainExample:
    label, text = row.split("|")
    return PainExample(bool(("-", "painful").index(label)), text)


def _topics(field: str) -> tuple[Topic, ...]:
    return () if field == "-" else tuple(map(Topic, field.split("+")))
