"""Having the models judge a passage, a group of lines at a time."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from language.embedder import Embeddings
from language.judge.lines import Judged, judge_carefully, judge_lines
from language.questions import questions_in
from memories.readers.proposals import Line

GROUP_LINES = 70

_ahead = ThreadPoolExecutor(2, "judging")


def judged_ahead(lines: Sequence[Line], prompts: Sequence[str], embeddings: Embeddings) -> Iterable[Judged]:
    """In order. Later groups are judged while the caller words the earlier ones."""
    if len(lines) <= GROUP_LINES:
        return _judged(lines, prompts, embeddings)

    def judge_group(first: int) -> list[Judged]:
        group = slice(first, first + GROUP_LINES)
        # An `Embeddings` is for one thread.
        return _judged(lines[group], prompts[group], Embeddings(embeddings.embedder))

    return chain.from_iterable(_ahead.map(judge_group, range(0, len(lines), GROUP_LINES)))


def _judged(lines: Sequence[Line], prompts: Sequence[str], embeddings: Embeddings) -> list[Judged]:
    """The narrator's lines are left blank: they are judged as they would be spoken."""
    players = [n for n, line in enumerate(lines) if line.speaker == "player"]
    careful = judge_carefully([lines[n].text for n in players], [prompts[n] for n in players], embeddings)
    others = [n for n, line in enumerate(lines) if line.speaker != "player"]
    # What the character says seldom leans on anything but a question.
    texts = [lines[n].text if lines[n].speaker == "character" else "" for n in others]
    quick = judge_lines(texts, [questions_in(prompts[n]) for n in others])
    by_number = dict(zip([*players, *others], [*careful, *quick], strict=True))
    return [by_number[n] for n in range(len(lines))]
