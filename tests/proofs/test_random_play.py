"""Seeded random sequences of post, edit, correct, lock, erase and consolidate keep the player's guarantees.

Each line carries a number of its own, so that its words can be followed through every table.
"""

import random
from itertools import count

import pytest

from memories.models import Memory
from memories.relationship import history
from tests.play import holding, tables_holding

STEPS = 30
LINES = [
    "I live in flat {}.",
    "My locker code is {}.",
    "I caught the ferry again today, ticket {}.",
    "I caught the ferry again today, ticket {}. I'm allergic to walnuts.",
    "I brought you a present, parcel {}.",
    "You stupid, useless fool, you lost invoice {}!",
    "我的门牌号是{}。",
    "我今天又去河边钓鱼了，钓位是{}号。",
    "我下周要考试，准考证号{}。",
]


class Story:
    """Plays at random, and keeps what a player could rely on."""

    def __init__(self, play, seed):
        self.play, self.random, self.numbers = play, random.Random(seed), map(str, count(73_100_001, 1_009))
        # By id: the turns that stand, those that were erased, and the wording that must not change.
        self.turns, self.buried, self.pinned = {}, {}, {}
        self.used, self.gone = [], set()

    def number(self):
        self.used.append(next(self.numbers))
        return self.used[-1]

    def numbers_in(self, *texts):
        return {number for number in self.used if number in " ".join(texts)}

    def a_memory(self):
        memories = [memory for memory in self.play.memories() if memory["about"] != "character"]
        return self.random.choice(memories) if memories else None

    def post(self):
        self.play.today += self.random.choice([0, 0, 1, 2])
        number = self.number()
        text = self.random.choice(LINES).format(number)
        self.turns[self.play.say(text, id=f"turn-{len(self.used)}")] = text
        if self.random.random() < 0.3 and holding(number, self.play.memories()):
            self.play.say(f"{number}, you say?", "character")

    def edit(self):
        if self.turns:
            turn = self.random.choice(sorted(self.turns))
            self.unpin([turn])
            self.turns[turn] = self.random.choice(LINES).format(self.number())
            self.play.post([{"id": turn, "speaker": "player", "text": self.turns[turn]}])

    def correct(self):
        if memory := self.a_memory():
            text = f"The player's note is {self.number()}."
            self.play.call("PATCH", f"/memories/{memory['id']}", {"text": text})
            self.erased(memory)
            self.pinned[memory["id"]] = (text, [])

    def lock(self):
        if memory := self.a_memory():
            self.play.call("PATCH", f"/memories/{memory['id']}", {"locked": True})
            self.pinned.setdefault(memory["id"], (memory["text"], memory["sources"]))

    def erase(self):
        if memory := self.a_memory():
            self.play.call("DELETE", f"/memories/{memory['id']}")
            self.erased(memory)

    def resend(self):
        if self.buried:
            turn = self.random.choice(sorted(self.buried))
            self.play.say(self.buried[turn], id=turn)

    def consolidate(self):
        self.play.pass_days(self.random.choice([1, 20]))

    def erased(self, memory):
        self.gone |= self.numbers_in(memory["text"], *(excerpt["text"] for excerpt in memory["excerpts"]))
        self.buried |= {turn: self.turns.pop(turn) for turn in memory["sources"] if turn in self.turns}
        self.pinned.pop(memory["id"], None)
        self.unpin(memory["sources"])

    def unpin(self, turns):
        """A lock does not hold against the removal of the very words that a memory rests on."""
        self.pinned = {key: pin for key, pin in self.pinned.items() if set(pin[1]).isdisjoint(turns)}

    def check(self):
        bond, memories = self.play.bond, {memory["id"]: memory for memory in self.play.memories()}
        assert not self.gone & self.numbers_in(str(self.play.api.call("GET", "/players/p1/export")))
        for key, (text, _) in self.pinned.items():
            assert memories[key]["text"] == text and memories[key]["status"] != "faded"
        for memory in memories.values():
            assert memory["excerpts"]
            assert self.numbers_in(memory["text"]) <= self.numbers_in(*(words["text"] for words in memory["excerpts"]))
        assert not Memory.objects.filter(status=Memory.Status.SUGGESTED, challenges=None).exists()
        assert bond.affinity == sum(change.affinity for change in history(bond))


@pytest.mark.parametrize("seed", range(2))
def test_any_sequence_keeps_the_players_guarantees(english, seed):
    story = Story(english, seed)
    moves = [*[story.post] * 5, story.edit, story.correct, story.lock, story.erase, story.resend, story.consolidate]
    for _ in range(STEPS):
        story.random.choice(moves)()
        story.check()
    assert story.gone and [number for number in story.gone if tables_holding(number)] == []
    assert not story.gone & story.numbers_in(str(english.recall("What numbers have I told you?", limit=50)))
