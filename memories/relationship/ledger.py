"""Adding up a bond's changes. Undoing one is deleting it and adding up again."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from language.labels import Deed
from memories.models import RelationshipChange


class Numbers(NamedTuple):
    familiarity: int = 0
    trust: int = 0
    affinity: int = 0


HIGHEST = 100
DAILY_GAIN = Numbers(4, 8, 8)
DAILY_LOSS = 30

TALK_STEP = Numbers(familiarity=1)
MAKING_UP_STEP = Numbers(0, 2, 3)
STEPS = {
    Deed.HELP: Numbers(0, 3, 2),
    Deed.GIFT: Numbers(0, 0, 3),
    Deed.CARE: Numbers(0, 1, 2),
    Deed.THANKS: Numbers(0, 0, 1),
    Deed.LOVE: Numbers(1, 0, 3),
    Deed.TRUST: Numbers(2, 3, 1),
    Deed.VOW: Numbers(0, 2, 2),
    Deed.RESCUE: Numbers(1, 8, 6),
    Deed.SORRY: Numbers(0, 0, 1),
    Deed.INSULT: Numbers(0, -1, -5),
    Deed.THREAT: Numbers(0, -8, -8),
    Deed.BETRAY: Numbers(0, -15, -8),
    Deed.LETDOWN: Numbers(0, -5, -3),
}

# A cause, its day, and its three steps or set values.
Entry = tuple[str, date, int | None, int | None, int | None]
ENTRY_FIELDS = ("cause", "date", *Numbers._fields)


def running_totals(entries: Iterable[Entry]) -> Iterator[Numbers]:
    """The three numbers after each entry."""
    totals = [0, 0, 0]
    spent: Counter[tuple[date, int, bool]] = Counter()
    for cause, day, *steps in entries:
        for number, step in enumerate(steps):
            if cause == RelationshipChange.SET:
                totals[number] = totals[number] if step is None else step
            elif step:
                gain = step > 0
                size = min(abs(step), (DAILY_GAIN[number] if gain else DAILY_LOSS) - spent[day, number, gain])
                spent[day, number, gain] += size
                totals[number] = min(max(totals[number] + (size if gain else -size), 0), HIGHEST)
        yield Numbers(*totals)
