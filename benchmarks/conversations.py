"""Conversations with labelled evidence, from LoCoMo's published file or from JSON Lines.

A line of JSON Lines is one conversation: `id`, `language`, `player` and `character` (names), `turns` (as the API takes
them) and `questions` (`text`, `evidence`, a list of turn ids, and `category`).
"""

import json
import re
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import BaseModel

# LoCoMo's fifth category has no answer in the conversation.
LOCOMO_CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}


class Question(BaseModel):
    text: str
    evidence: list[str]
    category: str


class Conversation(BaseModel):
    id: str
    language: str
    player: str
    character: str
    turns: list[dict[str, Any]]
    questions: list[Question]

    @property
    def asked_at(self) -> datetime:
        return datetime.fromisoformat(self.turns[-1]["at"]) + timedelta(days=1)


def load(path: Path) -> list[Conversation]:
    if path.suffix == ".jsonl":
        return [Conversation.model_validate_json(line) for line in path.read_bytes().splitlines() if line]
    return [_from_locomo(sample) for sample in json.loads(path.read_bytes())]


def share_found(question: Question, cited: list[str], first: int) -> float:
    """The share of the question's evidence among the first distinct turns cited."""
    top = list(dict.fromkeys(cited))[:first]
    return sum(turn in top for turn in question.evidence) / len(question.evidence)


def _from_locomo(sample: dict[str, Any]) -> Conversation:
    talk, turns = sample["conversation"], []
    for number in count(1):
        if f"session_{number}" not in talk:
            break
        began = datetime.strptime(talk[f"session_{number}_date_time"], "%I:%M %p on %d %B, %Y")
        turns += [
            {
                "id": turn["dia_id"],
                "session": str(number),
                "at": (began + timedelta(seconds=place)).isoformat(),
                "speaker": "player" if turn["speaker"] == talk["speaker_a"] else "character",
                "text": turn["text"] + (f" [image: {turn['blip_caption']}]" if turn.get("blip_caption") else ""),
            }
            for place, turn in enumerate(talk[f"session_{number}"])
        ]
    known, questions = {turn["id"] for turn in turns}, []
    for item in sample["qa"]:
        evidence = [
            turn for turn in dict.fromkeys(re.findall(r"D\d+:\d+", " ".join(item["evidence"]))) if turn in known
        ]
        if evidence and item["category"] in LOCOMO_CATEGORIES:
            questions.append(
                Question(text=item["question"], evidence=evidence, category=LOCOMO_CATEGORIES[item["category"]])
            )
    return Conversation(
        id=sample["sample_id"],
        language="en",
        player=talk["speaker_a"],
        character=talk["speaker_b"],
        turns=turns,
        questions=questions,
    )
