"""Fitting prompt text into a number of tokens."""

import re
from dataclasses import dataclass

# Shorter than this, a cut line says nothing.
LEAST_CUT = 30

_PIECE = re.compile(r"[A-Za-z]{1,6}|\d{1,3}|\S|\n")


@dataclass(frozen=True)
class Section:
    heading: str
    lines: list[str]
    # Lower goes in first. Each later line of a section goes in after the earlier lines of the others.
    priority: float


def tokens(text: str) -> int:
    """A little over what common models count: a Chinese character, a mark or a short word is one."""
    return len(_PIECE.findall(text))


def fit(sections: list[Section], budget: int) -> str:
    kept: list[list[str]] = [[] for _ in sections]
    queue = [
        (s.priority + place, number, line) for number, s in enumerate(sections) for place, line in enumerate(s.lines)
    ]
    for place, (_, number, line) in enumerate(sorted(queue, key=lambda item: item[0])):
        heading = sections[number].heading
        overhead = 1 + (tokens(heading) + 2 if not kept[number] else 0)
        size, room = tokens(line), budget - overhead
        # One long line must leave room for those still to come.
        share = room if place == len(queue) - 1 else max(room * 2 // 3, min(room, 4 * LEAST_CUT))
        if size > share:
            if kept[number] or share < LEAST_CUT:
                continue
            line = _cut(line, share)
            size = tokens(line)
        kept[number].append(line)
        budget = room - size
    blocks = (filter(None, [section.heading, *lines]) for section, lines in zip(sections, kept, strict=True) if lines)
    return "\n\n".join("\n".join(block) for block in blocks)


def _cut(line: str, size: int) -> str:
    start = line[: list(_PIECE.finditer(line))[size - 4].start()].rstrip("\\")
    # A cut must not leave a quotation open.
    open_quote = re.sub(r"\\.", "", start).count('"') % 2
    return start + "…" + '"' * open_quote + "」" * (start.count("「") > start.count("」"))
