import re

from language.clauses import sentences

_ASKS = re.compile(r"[?？]|[吗嗎呢]\W*$")


def questions_in(text: str) -> str:
    """The sentences of the text that ask something."""
    asking = (text[start:end] for start, end in sentences(text))
    return " ".join(sentence for sentence in asking if _ASKS.search(sentence))
