"""Having the models judge a passage, so that they and the caller are all kept busy."""

from collections.abc import Iterator, Sequence

from language.embedder import Embeddings
from language.judge.lines import Judged, start_judging, start_rereading
from language.questions import questions_in
from memories.readers.proposals import Line


def judged_as_ready(
    lines: Sequence[Line], prompts: Sequence[str], embeddings: Embeddings
) -> Iterator[tuple[int, Judged]]:
    """Each with its place. The narrator's lines are left blank: they are judged as they would be spoken."""
    longest_first = sorted(range(len(lines)), key=lambda n: -len(lines[n].text))
    players = [n for n in longest_first if lines[n].speaker == "player"]
    others = [n for n in longest_first if lines[n].speaker != "player"]
    of_players = start_judging([lines[n].text for n in players], [prompts[n] for n in players])
    # What the character says seldom leans on anything but a question.
    texts = [lines[n].text if lines[n].speaker == "character" else "" for n in others]
    of_others = start_judging(texts, [questions_in(prompts[n]) for n in others])

    doubtful: dict[int, Judged] = {}
    for n, coming in zip(players, of_players, strict=True):
        if (judged := coming()).deserves_care:
            doubtful[n] = judged
        else:
            yield n, judged
    reread = start_rereading(list(doubtful.values()), [prompts[n] for n in doubtful], embeddings)
    for n, coming in zip([*others, *doubtful], [*of_others, *reread], strict=True):
        yield n, coming()
