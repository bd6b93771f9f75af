"""Turning a model's notes into readings. Nothing is believed beyond what the line itself bears out."""

import re
from dataclasses import dataclass, field, replace

from language.labels import Act, Deed
from language.retell import is_third_person, pin_dates, player_name, retell, subject_of
from language.script import folded, language_of
from language.terms import content_words
from language.words import EN, ZH
from memories.readers.llm.facts import MOST_REPLACED, Numbering
from memories.readers.llm.prompt import MOST_MEMORIES_A_LINE, Entry, Note
from memories.readers.llm.quotes import locate
from memories.readers.llm.wording import Sources
from memories.readers.proposals import Cast, Line, Proposal, Reading, Span

MOST_TOPICS = 2
MOST_PEOPLE = 6
LONGEST_NAME = 60

_FORGETTING = re.compile(rf"\b{EN.pattern('forgetting')}\b|{ZH.pattern('forgetting')}")


@dataclass
class Checker:
    """Checks one reply, line by line."""

    cast: Cast
    numbering: Numbering
    # Every text that the model was shown.
    shown: list[str]
    # How many notes quoted their line, and how many did not.
    grounded: int = 0
    invented: int = 0
    _seen: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self._seen = content_words("\n".join(self.shown))

    def read(self, entry: Entry, line: Line, before: list[Line]) -> Reading:
        before = [earlier for earlier in before if earlier.conversation == line.conversation]
        question = before[-1].text if before and before[-1].speaker not in (line.speaker, "narrator") else ""
        forget = entry.forget if line.speaker == "player" and _FORGETTING.search(folded(line.text)) else None
        deed = entry.deed if line.speaker != "character" else None
        notes = entry.memories[:MOST_MEMORIES_A_LINE]
        proposals: list[Proposal] = []
        for note, span in zip(notes, locate([note.quote for note in notes], line.text), strict=True):
            proposal = None
            if span and not forget:
                proposal = self._propose(note, line, span, question, deed if note.kind != "fact" else None)
                room = MOST_REPLACED - sum(len(earlier.replaces) for earlier in proposals)
                proposal = self.numbering.link(proposal, note, line, room=room)
                proposals.append(proposal)
            if note.kind == "fact":
                self.numbering.add(proposal, line)
            self.grounded += bool(span)
            self.invented += not span
        if not proposals:
            return Reading(forget=forget)
        spoke_before = line.speaker != "narrator" and any(earlier.speaker == line.speaker for earlier in before[-2:])
        return Reading(tuple(proposals), deed, mends_slip=entry.mends_slip and spoke_before)

    def _propose(self, note: Note, line: Line, span: tuple[int, int], question: str, deed: Deed | None) -> Proposal:
        quote, said_on = line.text[span[0] : span[1]], line.at.date()
        player, character = player_name(self.cast.player, language_of(quote, self.cast.language)), self.cast.character
        speaker, listener = (character, player) if line.speaker == "character" else (player, character)
        about = self._about(note, line, player, quote)
        # Only the speaker's own word, or the player's about a third person, makes a fact.
        may_state = about == line.speaker or (line.speaker == "player" and about != "character")
        act = Act(note.kind) if note.kind != "fact" or may_state else Act.EVENT
        slot = note.slot if act is Act.FACT else None
        told = retell(
            quote,
            speaker=speaker,
            listener=listener,
            said_on=said_on,
            day=line.day,
            act=act,
            deed=deed,
            slot=slot,
            question=question,
            narrated=line.speaker == "narrator",
        )
        sources = Sources(quote, told.text, question, (player, character), self._seen)
        telling = " ".join(note.text.split()).rstrip(".。")
        if telling.isprintable() and sources.allow(telling) and _credits(telling, line, speaker, listener):
            answers = sources.draws_on_question(telling) or told.used_question
            telling = pin_dates(telling, said_on=said_on, act=act, slot=slot)
        else:
            telling, answers = told.text, told.used_question
        people = [name for name in note.people if _is_name(name, sources) and name not in (player, character)]
        proposal = Proposal(
            kind="event",
            span=Span(*span, telling, told.occurred_on, told.day),
            about="character" if line.speaker == "character" else about,
            act=act,
            importance=min(max(note.importance, 1), 10),
            feeling=note.feeling,
            topics=tuple(dict.fromkeys(note.topics))[:MOST_TOPICS],
            emotion=note.emotion,
            place=note.place if _is_name(note.place, sources) else told.place,
            people=tuple(dict.fromkeys(people or told.people))[:MOST_PEOPLE],
            answers_question=answers,
        )
        if act is not Act.FACT:
            return proposal
        value = note.value if _is_name(note.value, sources) else ""
        return replace(proposal, kind="fact", slot=slot, value=value, tentative=note.unsure)

    def _about(self, note: Note, line: Line, player: str, quote: str) -> str:
        name = note.about.strip()
        for role, role_name in (("player", player), ("character", self.cast.character)):
            if folded(name) in (role, f"the {role}", folded(role_name)):
                return role
        if 0 < len(name) <= LONGEST_NAME and folded(name) in folded(quote) and is_third_person(name):
            return name
        if name and (subject := subject_of(quote)):
            return subject
        return "character" if line.speaker == "character" else "player"


def _credits(telling: str, line: Line, speaker: str, listener: str) -> bool:
    """Whether it names the speaker. What the character says is hers, so she comes before the player."""
    if line.speaker == "narrator":
        return True
    opening = folded(telling).partition(folded(listener))[0] if line.speaker == "character" else folded(telling)
    return folded(speaker) in opening


def _is_name(words: str, sources: Sources) -> bool:
    return len(words) <= LONGEST_NAME and sources.hold(words)
