"""A bond of a given size, filled through the real pipeline."""

from datetime import datetime, timedelta
from itertools import cycle

from benchmarks.conversations import Conversation
from benchmarks.scratch import Server

TURNS_A_DAY = 50
FIRST_DAY = datetime(2024, 1, 1, 12)


class Filled:
    def __init__(self, server: Server, chats: list[Conversation], size: int) -> None:
        self.character = self.player = f"size-{size}"
        self.path = f"/characters/{self.character}/players/{self.player}"
        self.questions = cycle(question.text for chat in chats for question in chat.questions)
        self._talk = cycle(turn for chat in chats for turn in chat.turns)
        self.at = FIRST_DAY
        server.call("PUT", f"/characters/{self.character}", {"name": chats[0].character, "language": chats[0].language})
        server.call("PUT", f"/players/{self.player}", {"name": chats[0].player})
        counting = (
            "select count(*) from memories_memory m join memories_bond b on b.id = m.bond_id"
            f" join memories_player p on p.id = b.player_id where p.external_id = '{self.player}'"
        )
        while server.install.query(counting)[0][0] < size:
            self.at += timedelta(days=1)
            server.call("POST", f"{self.path}/turns", self.turns(TURNS_A_DAY))

    def turns(self, number: int, *, wait: bool = True) -> dict:
        """The body that posts the next turns of the talk."""
        turns = [
            {"speaker": turn["speaker"], "text": turn["text"], "at": self.at.isoformat()}
            for _, turn in zip(range(number), self._talk, strict=False)
        ]
        return {"turns": turns, "wait": wait}

    def question(self) -> dict:
        """The body of the next recall."""
        return {"text": next(self.questions), "at": self.at.isoformat()}
