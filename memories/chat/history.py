"""Finding the newest line in what a client sends, and where in the chat it stands. Nothing here writes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from language.llm import strip_reasoning
from memories.chat.request import Message
from memories.tombstones import text_digest

# SillyTavern marks its requests only by the wording of its stock prompts.
_NEW_CHAT = re.compile(r"\[Start a new (?:group )?chat", re.IGNORECASE)
_CONTINUE = re.compile(r"\[Continue (?:your last|the following) message", re.IGNORECASE)
_CHORE = re.compile(
    r"\[?Pause your roleplay\. |\[Write your next reply from the point of view of "
    r"|(?:\[?Ignore previous instructions\. )?Summarize the most important facts and events",
    re.IGNORECASE,
)
_INJECTED = re.compile(r"<(memory|instructions)>.*?</\1>", re.DOTALL)


@dataclass(frozen=True)
class Position:
    """Keyed hashes, with 0 for none: the line, the player's line before it, and what the character said between."""

    line: int
    earlier_line: int
    heard: int

    @property
    def line_id(self) -> str:
        """The same wherever this point of the chat is sent from, so that a tombstone knows it again."""
        return f"chat-{text_digest(f'{self.line} {self.earlier_line} {self.heard}') % 2**64:016x}"


def reply_id(line_id: str) -> str:
    return f"{line_id}:reply"


def digest(text: str) -> int:
    """Blind to white space, which clients trim and add."""
    bare = "".join(text.split())
    return text_digest(bare) if bare else 0


def spoken(reply: str) -> str:
    """What the character said, without a model's reasoning or an echo of what was injected."""
    return _INJECTED.sub("", strip_reasoning(reply)).replace("\0", "").strip()


class History:
    def __init__(self, messages: Sequence[Message]) -> None:
        marks = [at for at, m in enumerate(messages) if _NEW_CHAT.search(m.text) and _instructs(m)]
        start = marks[-1] + 1 if marks else next((at for at, m in enumerate(messages) if not _is_system(m)), None)
        head, rest = messages[:start], messages[start:] if start is not None else []
        self.is_marked = bool(marks)
        self.system = [m for m in head if _instructs(m)]
        self.examples = [m for m in head if not _instructs(m)]
        said = {at: m for at, m in enumerate(rest) if not _instructs(m)}
        self.talk, end = list(said.values()), max(said, default=-1) + 1
        # Instructions among the talk, and after it.
        self.injected = [m for at, m in enumerate(rest[:end]) if at not in said]
        self.closing = list(rest[end:])
        # The places of the player's lines in the talk.
        self.lines = [at for at, m in enumerate(self.talk) if m.role == "user"]

    @property
    def line(self) -> str:
        return self.talk[self.lines[-1]].text if self.lines else ""

    @property
    def is_whole(self) -> bool:
        """The client keeps the history, as against sending only the newest line."""
        return self.is_marked or (self.lines[-1] > 0 if self.lines else bool(self.talk))

    @property
    def tail(self) -> list[Message]:
        """What follows the line: the start of a reply, or the caller's tool calls and their results."""
        return self.talk[self.lines[-1] + 1 :] if self.lines else []

    @cached_property
    def heard(self) -> str:
        start = self.lines[-2] if len(self.lines) > 1 else 0
        return _said(self.talk[start : self.lines[-1]])

    @cached_property
    def begun(self) -> str:
        return _said(self.tail)

    @cached_property
    def position(self) -> Position:
        earlier = self.talk[self.lines[-2]].text if len(self.lines) > 1 else ""
        return Position(digest(self.line), digest(earlier), digest(self.heard))

    @property
    def asks_to_continue(self) -> bool:
        return any(_CONTINUE.search(m.text) for m in (*self.injected[-1:], *self.closing))

    @cached_property
    def is_chore(self) -> bool:
        """A summary, an impersonation or some other work of the client's own, with no new line in it."""
        instructions = self.closing if self.is_whole else [*self.system, *self.closing]
        if not self.line.strip() or any(_CHORE.search(m.text) for m in instructions):
            return True
        return bool(self.closing) and self.talk[-1].role == "assistant" and not self.asks_to_continue


def _is_system(message: Message) -> bool:
    return message.role in ("system", "developer")


def _instructs(message: Message) -> bool:
    """A setting makes SillyTavern send its prompts in the user's role."""
    stock = (pattern.match(message.text) for pattern in (_NEW_CHAT, _CONTINUE, _CHORE))
    return _is_system(message) or (message.role == "user" and any(stock))


def _said(messages: Sequence[Message]) -> str:
    return "\n".join(text for m in messages if m.role == "assistant" and (text := spoken(m.text)))
