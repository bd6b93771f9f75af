"""Read what the narrator says happened."""

import re

from language.clauses import sentences
from language.embedder import Embeddings
from language.judge.lines import judge_carefully
from language.labels import Deed
from language.retell import player_name, subject_of
from language.script import HAN, LANGUAGES, language_of
from memories.readers.builtin.drafts import add_details, events
from memories.readers.builtin.pieces import Piece
from memories.readers.builtin.telling import Teller
from memories.readers.proposals import Cast, Line, Reading

# The game thought it worth telling.
LEAST_IMPORTANCE = 3.0

# Narrators call the player "you".
_YOU = ("你", "您", "you", "your")
# As the player would say it, plain and possessive: of themselves, then of the character.
_PRONOUNS = {"zh": (("我", "我的"), ("你", "你的")), "en": (("I", "my"), ("you", "your"))}


def read_narration(line: Line, cast: Cast, embeddings: Embeddings) -> Reading:
    """The judge knows talk, so it is given each sentence as the player would have told it to the character."""
    player = _naming(cast.player, *(player_name("", language) for language in LANGUAGES), *_YOU)
    character = _naming(cast.character)
    spans = sentences(line.text)
    spoken = [_as_spoken(line.text[start:end], player, character) for start, end in spans]
    judged = judge_carefully(spoken, (), embeddings)
    pieces = [Piece(*span, sentence.whole) for span, sentence in zip(spans, judged, strict=True)]
    drafts = events(line.text, pieces)
    add_details(drafts, pieces)
    has_player, has_character = bool(player.search(line.text)), bool(character.search(line.text))
    deed: Deed | None = None
    proposals = []
    for made in sorted(drafts, key=lambda made: made.piece.start):
        words = line.text[made.piece.start : made.piece.end]
        own_deed = made.piece.verdict.deed if has_player and has_character and not deed else None
        if own_deed and _acts_first(character, player, words):
            own_deed = None
        deed = deed or own_deed
        made.importance = max(made.importance, LEAST_IMPORTANCE)
        about = "player" if has_player else "character" if has_character else subject_of(words) or "character"
        proposals.append(Teller(cast, line).propose(made, deed=own_deed, about=about))
    return Reading(tuple(proposals), deed)


def _naming(*names: str) -> re.Pattern[str]:
    either = "|".join(re.escape(name) for name in sorted(filter(None, names), key=len, reverse=True))
    return re.compile(rf"(?<![a-z])(?:{either or '(?!)'})(?:(?<=[{HAN}])|(['’]s)?(?![a-z]))", re.IGNORECASE)


def _as_spoken(text: str, player: re.Pattern[str], character: re.Pattern[str]) -> str:
    if her := character.search(text):  # "helped Wren with her nets"
        text = text[: her.end()] + re.sub(r"\b(?:her|his)(?= \w)", "your", text[her.end() :])
    for named, (plain, possessive) in zip((player, character), _PRONOUNS[language_of(text)], strict=True):
        for found in reversed(list(named.finditer(text))):
            owns = found[1] or found[0].lower() == "your"
            text = text[: found.start()] + (possessive if owns else plain) + text[found.end() :]
    return text


def _acts_first(character: re.Pattern[str], player: re.Pattern[str], words: str) -> bool:
    """In "Wren hands you a coin" the deed is hers. In "Wren falls, and you catch her" it is the player's."""
    her, them = character.search(words), player.search(words)
    if not her or not them:
        return bool(her)
    between = words[her.end() : them.start()]
    return her.start() < them.start() and not re.search(r"[,，;；被]|\b(?:and|by|but|when|until)\b", between)
