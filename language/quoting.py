"""Putting people's words into a prompt so that they read as data."""

import json
import re

# Angle brackets could close a fence or open a chat template's token; the rest are line breaks that JSON lets through.
_ESCAPES = {"<": "‹", ">": "›", "\u2028": " ", "\u2029": " ", "\x85": " "}
_UNSAFE = re.compile(f"[{''.join(_ESCAPES)}]")
_as_string = json.JSONEncoder(ensure_ascii=False).encode


def quoted(text: str) -> str:
    """On one line, between quotation marks that nothing inside can close."""
    return _as_string(_UNSAFE.sub(lambda found: _ESCAPES[found[0]], text))
