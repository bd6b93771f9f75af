"""The macros of character cards. They are stored as written, so that a renamed character stays right."""

import re

_OLD_NAMES = re.compile("<(?:(bot|char)|(user)|start)>", re.IGNORECASE)
_MACRO = re.compile(r"\{\{([^{}]*)\}\}")
_CHOICE = re.compile(r"(?:random|pick)\s*::?(.*?)(?:::|,|$)", re.IGNORECASE | re.DOTALL)
_STRAY_BRACES = re.compile(r"\{{2,}|\}{2,}")


def fill_macros(text: str, *, character: str, player: str) -> str:
    """One line of text with the two names filled in. A choice gives its first option; other macros give nothing."""
    names = {"char": character, "bot": character, "user": player}

    def value(macro: re.Match[str]) -> str:
        body = macro[1].strip()
        choice = _CHOICE.match(body)
        return choice[1] if choice else names.get(body.lower(), "")

    text = _OLD_NAMES.sub(lambda old: character if old[1] else player if old[2] else "", text)
    # Twice, for a name inside a choice.
    text = _MACRO.sub(value, _MACRO.sub(value, text))
    return " ".join(_STRAY_BRACES.sub(" ", text).split())


def without_macros(text: str) -> str:
    return fill_macros(text, character="", player="")


def unused_macros(text: str) -> set[str]:
    """The names of the macros in the text that Jide does not fill."""
    names = (re.split(r"[:\s]", body.strip().lower())[0][:30] for body in _MACRO.findall(text))
    return set(names) - {"char", "bot", "user"}
