"""The reader that asks a language model."""

import time
from dataclasses import dataclass, replace
from itertools import accumulate

from language.clauses import sentences
from language.llm import Llm, LlmError, TooLongError
from language.retell import player_name
from language.script import language_of
from memories.readers.llm.checking import Checker
from memories.readers.llm.facts import Numbering
from memories.readers.llm.prompt import Notes, system_prompt, user_prompt
from memories.readers.proposals import Line, Passage, Reading

# For the whole passage, however many calls it takes.
PATIENCE_SECONDS = 100.0
# Talk is measured in UTF-8 bytes: about three to a token in either language.
MOST_BYTES_A_CALL = 4000
MOST_BYTES_A_PART = 1500
MOST_PARTS_A_CALL = 20
EARLIER_LINES = 4


@dataclass(frozen=True)
class _Part:
    """A line, or some sentences of a long one."""

    number: int
    offset: int
    line: Line
    opens: bool


def read(passage: Passage, llm: Llm) -> tuple[list[Reading], int]:
    """One reading a line, and the tokens spent. Raises LlmError when the model gives nothing to rely on."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    numbering = Numbering(list(passage.facts))
    readings, talk = [Reading() for _ in passage.lines], list(passage.earlier)
    waiting = [part for number, line in enumerate(passage.lines) for part in _parts(number, line)]
    most, tokens, skipped = MOST_PARTS_A_CALL, 0, False
    while waiting:
        sizes = accumulate(len(part.line.text.encode()) for part in waiting[:most])
        parts = waiting[: max(sum(size <= MOST_BYTES_A_CALL for size in sizes), 1)]
        try:
            found, spent = _ask(llm, passage, [part.line for part in parts], talk[-EARLIER_LINES:], numbering, deadline)
        except TooLongError:
            if len(parts) == 1:
                raise
            most = len(parts) // 2
            continue
        if not found and not skipped:
            raise LlmError("The model answered for none of the lines.")
        # A model that stopped early is asked for the rest. If it passes over them again, they hold nothing.
        done = len(found) or len(parts)
        for part, reading in zip(parts, found, strict=False):
            readings[part.number] = _merged(readings[part.number], reading, part)
        talk += [part.line for part in parts[:done]]
        waiting, tokens, skipped = waiting[done:], tokens + spent, done < len(parts)
    return readings, tokens


def _ask(
    llm: Llm, passage: Passage, lines: list[Line], earlier: list[Line], numbering: Numbering, deadline: float
) -> tuple[list[Reading], int]:
    """Readings up to the last line that the model answered for."""
    cast, facts = passage.cast, numbering.show(lines)
    player = player_name(cast.player, language_of(" ".join(line.text for line in lines), cast.language))
    prompt = user_prompt(player=player, facts=facts, earlier=earlier, lines=lines)
    answer = llm.ask(system_prompt(cast), prompt, Notes, deadline=deadline)
    entries = {entry.line: entry for entry in reversed(answer.value.lines) if 1 <= entry.line <= len(lines)}
    checker = Checker(
        cast, numbering, shown=[each.text for each in (*earlier, *lines)] + [fact.words for fact in facts]
    )
    readings = [
        checker.read(entries[number], line, [*earlier, *lines[: number - 1]]) if number in entries else Reading()
        for number, line in enumerate(lines[: max(entries, default=0)], 1)
    ]
    if checker.invented > checker.grounded:
        raise LlmError("Most of the model's quotations are not in the talk.")
    return readings, answer.tokens


def _parts(number: int, line: Line) -> list[_Part]:
    spans: list[tuple[int, int]] = []
    for start, end in sentences(line.text):
        if spans and len(line.text[spans[-1][0] : end].encode()) <= MOST_BYTES_A_PART:
            start = spans.pop()[0]
        spans.append((start, end))
    return [
        _Part(number, start, replace(line, text=line.text[start:end]), start == spans[0][0]) for start, end in spans
    ]


def _merged(so_far: Reading, more: Reading, part: _Part) -> Reading:
    offset = part.offset
    moved = (
        replace(
            proposal, span=replace(proposal.span, start=proposal.span.start + offset, end=proposal.span.end + offset)
        )
        for proposal in more.proposals
    )
    return Reading(
        (*so_far.proposals, *moved),
        so_far.deed or more.deed,
        # Within a long line, what came before is part of this line, and is no other line's slip.
        forget="this" if not part.opens and (so_far.forget or more.forget) else more.forget,
        mends_slip=more.mends_slip if part.opens else so_far.mends_slip,
    )
