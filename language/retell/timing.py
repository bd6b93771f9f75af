"""Dates in a retelling: absolute words for relative ones, and the day that it is about."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

from language.dates import Anchor, Mention, Stretch, Viewpoint, find_mentions, format_date, format_stretch
from language.labels import Act, Slot
from language.retell.english.verbs import forms
from language.retell.parts import Voice
from language.words import EN, VOCABULARIES, ZH, aligned

_BIRTHDAY = re.compile(r"birthday|bday|\bborn\b|生日|出生")
_EVERY_YEAR = re.compile("(?:每年|年年)的?$")
# A festival that opens a clause dates it, unless the clause is about the festival.
_BEFORE_FESTIVAL = re.compile("(?:我们?)?(?:打算|准备|计划)?")
_ABOUT_FESTIVAL = re.compile("[的是]|.*(?:快|马上|就要|将|还有|到了|来了)")
_FUTURE = re.compile(rf"\b{EN.pattern('future')}\b|{ZH.pattern('future')}")
_PAST = re.compile(r"\b(?:was|were|had|did|went|\w{2,}ed)\b|[了过]")
# English tells what is arranged in the present: "I'm minding a cat this weekend", "it opens on Sunday".
_ARRANGED = re.compile(r"(?:\b(?:am|is|are)|'(?:m|s|re)) (?:\w+ly )?(?!been|being)\w+ing\b|\b(?:it|she|he) \w+s\b")
_DEADLINE = re.compile(r"(?:\b(?:for|until|till|by|to|is|are)(?: on)? |[到在是])$")
_NOT_WHEN = re.compile(r"(?:\b(?:since|until|till|for|than|about|like|by|from|of|to) |[从比到至])$")
_RANGE_GOES_ON = re.compile(" (?:to|until|till) |[到至]")
_REPLACED_PREPOSITION = re.compile(r"\b(?:back in|on|in|at|during|over) $")
_KEPT_PREPOSITION = re.compile(rf"(?<!be )\b{EN.pattern('before_dates')} $")
_SO_FAR = re.compile(
    "(?:the|these) (?:past|last) (?!week of)(?:a )?"
    "|(?:过去的?|最近)这?|这(?=[几些两三四五六七八九十半]+个?[天周月年星礼])"
)
_AS_SUBJECT = re.compile(r" (?:is|was|has|had|will|marks|marked|felt|feels|went|sucked|sucks)\b")
_AS_OWNER = re.compile(r"'?s\b")
_STALE = {
    language: re.compile(vocabulary.table("patterns")["stale"], re.IGNORECASE)
    for language, vocabulary in VOCABULARIES.items()
}


@dataclass
class Timing:
    said_on: date
    voice: Voice
    language: str
    # What the words have dated so far.
    _named: list[Stretch] = field(default_factory=list)

    def pin(self, text: str, shelve: Callable[[str], str] = str) -> str:
        """The text with every date made absolute, and without words such as "lately"."""
        plain, written, position = aligned(text), [], 0
        is_birthday = self.voice.slot is Slot.BIRTHDAY or (self.voice.lasting and _BIRTHDAY.search(plain))
        for mention in self._mentions(plain):
            stretch = mention.stretch
            comes_round = bool(is_birthday or _EVERY_YEAR.search(plain, max(mention.start - 3, 0), mention.start))
            yearly = comes_round and stretch.anchor is not Anchor.ABSOLUTE
            # In a lasting statement, "on Friday" and "in May" come round again.
            recurs = stretch.anchor is Anchor.PARTIAL and (
                self.voice.lasting or (_BIRTHDAY.search(plain) and "过生日" not in plain)
            )
            if recurs or (stretch.anchor is Anchor.NAMED and not self._is_dated_by(plain, mention)):
                continue
            if not comes_round and (self._plans or _says_when(plain, mention)):
                self._named.append(stretch)
            words = format_stretch(stretch, self.language, yearly=yearly)
            start, end = mention.start, mention.end
            if plain[start:end] == "这些年":
                written += [text[position:start], ZH.table("dates")["many_years"]]
                position = end + plain.startswith("来", end)
                continue
            if so_far := _SO_FAR.match(plain, start, end):
                template = VOCABULARIES[self.language].table("dates")["so_far"]
                length = text[so_far.end() : end].replace("些", "几")
                words = template.format(length=length, date=format_date(self.said_on, self.language))
            elif self.language == "en":
                start, end, words = _in_english(plain, mention, words)
            written += [text[position:start], shelve(words)]
            position = end
        return _STALE[self.language].sub("", "".join(written) + text[position:]).strip()

    def occurred_on(self) -> date | None:
        """A plan for a stretch of days is due until the last of them."""
        today = self.said_on
        if self._plans:
            undated = None if self.voice.act is Act.PLAN else today
            return next((stretch.last for stretch in self._named if stretch.last >= today), undated)
        stretch = next((stretch for stretch in self._named if stretch.first <= today), None)
        if stretch is None or stretch.last >= today:
            return today
        return stretch.first + (stretch.last - stretch.first) / 2 if stretch.unit == "days" else stretch.first

    @property
    def _plans(self) -> bool:
        return self.voice.act in (Act.PLAN, Act.PROMISE)

    def _is_dated_by(self, plain: str, festival: Mention) -> bool:
        if self.language != "zh" or not _BEFORE_FESTIVAL.fullmatch(plain, 0, festival.start):
            return False
        happened = self.voice.act is Act.EVENT and "了" in plain and not _ABOUT_FESTIVAL.match(plain, festival.end)
        return happened or self.voice.act is Act.PLAN

    def _mentions(self, plain: str) -> list[Mention]:
        ahead = find_mentions(plain, Viewpoint(self.said_on, ahead=True))
        if not ahead or self._plans:
            return ahead
        back = {mention.start: mention for mention in find_mentions(plain, Viewpoint(self.said_on))}
        chosen = (mention if self._looks_ahead(plain, mention) else back.get(mention.start) for mention in ahead)
        return [mention for mention in chosen if mention]

    def _looks_ahead(self, plain: str, mention: Mention) -> bool:
        if _FUTURE.search(plain) or plain.startswith("后的", mention.end - 1):
            return True
        if _DEADLINE.search(plain, max(mention.start - 10, 0), mention.start) and mention.stretch.unit == "day":
            return not re.search(r"\b(?:was|were)\b", plain)
        if _ARRANGED.search(plain) and not any("VBD" in forms(word) for word in re.findall("[a-z]+", plain)):
            return True
        return self.voice.act in (Act.STATE, Act.ADVICE, Act.WISH) and not _PAST.search(plain)


def _says_when(plain: str, mention: Mention) -> bool:
    """What has been so "since Monday" is still so today."""
    starts_range = _RANGE_GOES_ON.match(plain, mention.end)
    return bool(starts_range or not _NOT_WHEN.search(plain, max(mention.start - 7, 0), mention.start))


def _in_english(plain: str, mention: Mention, words: str) -> tuple[int, int, str]:
    """The span to replace, and the date with the preposition that its place in the sentence needs."""
    start, end, unit = mention.start, mention.end, mention.stretch.unit
    near = max(start - 12, 0)
    if owner := _AS_OWNER.match(plain, end):
        if re.match(r" (?:been|going|gonna|the|a|an|my|our|your|not)\b", plain[owner.end() :]):
            return start, owner.end(), words + (" has" if plain.startswith(" been", owner.end()) else " is")
        return start, owner.end(), words + "'s" if words.startswith("the ") else f"the {words}"
    if replaced := _REPLACED_PREPOSITION.search(plain, near, start):
        # "Checked in yesterday": the preposition is the verb's.
        if mention.stretch.anchor in (Anchor.PARTIAL, Anchor.ABSOLUTE) or plain.startswith("the ", start):
            start = replaced.start()
    elif _KEPT_PREPOSITION.search(plain, near, start) or (not start and _AS_SUBJECT.match(plain, end)):
        return start, end, words
    if unit == "days":
        return start, end, words
    return start, end, ("on " if unit in ("day", "weekend") else "in ") + words
