"""Putting people's words into a prompt so that they read as data."""

import json

# Angle brackets could close a fence or open a chat template's token; the rest are line breaks that JSON lets through.
_ESCAPES = str.maketrans({"<": "‹", ">": "›", "\u2028": " ", "\u2029": " ", "\x85": " "})
_as_string = json.JSONEncoder(ensure_ascii=False).encode


def quoted(text: str) -> str:
    """On one line, between quotation marks that nothing inside can close."""
    return _as_string(text.translate(_ESCAPES))
