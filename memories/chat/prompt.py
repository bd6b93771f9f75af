"""The messages that the model gets: one system message that never changes, and this turn's context with the line."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from memories.chat.history import History
from memories.chat.request import Message
from memories.models import Speaker
from memories.recall import Recall
from memories.working.wording import wording

Sent = dict[str, Any]

_OUR_TAG = re.compile(r"<(?=\s*/?\s*(?:memory|instructions)\b)", re.IGNORECASE)


def messages_for(history: History, recalled: Recall, *, language: str, own_turns: Collection[str]) -> list[Sent]:
    """`own_turns` are the ids of the stored turns that the request itself holds."""
    words = wording(language, __package__)
    system = "\n\n".join(filter(None, [recalled.persona, words["guide"], _joined(history.system)]))
    talk = [_defused(message.as_sent()) for message in history.talk]

    before = "\n\n".join(filter(None, [_fenced("memory", recalled.context), _instructions(history.injected)]))
    after = _instructions(history.closing)
    if history.lines and not (after and history.talk[-1].role == "assistant"):
        _wrap(talk[history.lines[-1]], before, after)
    else:
        talk.append({"role": "user", "content": "\n\n".join(filter(None, [before, after]))})

    if not history.is_whole:
        for turn in reversed([turn for turn in recalled.recent if turn.id not in own_turns]):
            text = words["narrated"].format(text=turn.text) if turn.speaker == Speaker.NARRATOR else turn.text
            earlier = _defused({"role": "assistant" if turn.speaker == Speaker.CHARACTER else "user", "content": text})
            # Many chat templates refuse two messages in a row from one role.
            if earlier["role"] == talk[0]["role"]:
                _wrap(talk[0], earlier["content"], "")
            else:
                talk.insert(0, earlier)
    return [{"role": "system", "content": system}, *(message.as_sent() for message in history.examples), *talk]


def _joined(messages: Sequence[Message]) -> str:
    """SillyTavern says by `name` who speaks in example dialogue."""
    return "\n\n".join(f"{m.name}: {m.text}" if m.name else m.text for m in messages if m.text.strip())


def _instructions(messages: Sequence[Message]) -> str:
    return _fenced("instructions", _joined(messages))


def _fenced(tag: str, text: str) -> str:
    return f"<{tag}>\n{text}\n</{tag}>" if text else ""


def _wrap(message: Sent, before: str, after: str) -> None:
    content = message["content"]
    if isinstance(content, list):
        first, last = ([{"type": "text", "text": text}] if text else [] for text in (before, after))
        message["content"] = [*first, *content, *last]
    else:
        message["content"] = "\n\n".join(filter(None, [before, content, after]))


def _defused(message: Sent) -> Sent:
    """A player's words cannot pose as the character's memory or the game's instructions."""
    content = message["content"]
    if message["role"] == "user" and isinstance(content, str):
        message["content"] = _OUR_TAG.sub("‹", content)
    elif message["role"] == "user" and content:
        message["content"] = [p | {"text": _OUR_TAG.sub("‹", p["text"])} if "text" in p else p for p in content]
    return message
