"""First and second person made third, with the verbs in agreement."""

import re
from dataclasses import dataclass, field

from language.retell.english.spelling import WORD
from language.retell.english.verbs import AUXILIARIES, MODALS, agreeing, can_be, forms, is_adverb
from language.retell.parts import LISTENER, SPEAKER, UNSAID, Voice
from language.words import EN

_WORDS = re.compile(rf"({UNSAID}|(?<![\w/.@#]){WORD}(?![\w/@]|\.\w))")
_THEY = {"i": "they", "me": "them", "my": "their", "mine": "theirs", "myself": "themselves"}
_WE = {"we": "i", "us": "me", "our": "my", "ours": "mine", "ourselves": "myself"}
_YOU = {"you": "i", "your": "my", "yours": "mine", "yourself": "myself", "yourselves": "myself"}
_FRAMES: dict[str, str] = EN.table("frames")
_PREPOSITIONS = EN.words("prepositions")
_DETERMINERS = EN.words("determiners")
_REPORTING = EN.words("reporting", "subordinators", "conjunctions", "question_words")
_COMMON_VERBS = EN.words("common_verbs")
_QUESTION_WORDS = EN.words("question_words")
_AMOUNTS = EN.words("counts", "determiners") | {"all", "most", "many", "few", "none"}
_OTHERS = frozenset({"me", "my", "we", "our", "they", "them", "their"})
_MINES = EN.words("mines")
_OBJECTS = _DETERMINERS | {"me", "you", "him", "her", "it", "us", "them"}
_TOGETHER = re.compile(rf"\b{EN.pattern('reciprocal')}\b", re.IGNORECASE)
_SOMEBODY = re.compile(
    rf"\b(?:he|she|him|her|I and|with|into|met|(?:my|our) (?:\w+ )?{EN.pattern('persons')}s?)\b", re.IGNORECASE
)


def third_person(text: str, voice: Voice, *, narrated: bool = False) -> str:
    """The speaker is named once and is "they" after that, unless that word is taken. The listener is always named.

    A narrator's "you" is the speaker.
    """
    parts = _WORDS.split(text)
    sentence = _Sentence(parts[1::2], parts[::2], voice, narrated, text)
    for at in range(len(sentence.words)):
        sentence.change(at)
    written = "".join(gap + word for gap, word in zip(sentence.gaps, [*sentence.words, ""], strict=True))
    return written.replace(f"{UNSAID} ", "")


@dataclass
class _Sentence:
    words: list[str]
    # What stands before each word, and after the last.
    gaps: list[str]
    voice: Voice
    narrated: bool
    text: str
    _plain: list[str] = field(init=False)
    _named: bool = False
    # Of the speaker's last appearance as a subject.
    _singular: bool = True
    _group_named: bool = False
    _listener_acts: bool = False

    def __post_init__(self) -> None:
        self._plain = [word.lower() for word in self.words]

    def change(self, at: int) -> None:
        word = self._plain[at]
        if word == UNSAID:
            self._agree(at, singular=self._singular)
        elif word in _YOU:
            case = _YOU[word] if word != "you" or self._is_subject(at) else "me"
            (self._speaker if self.narrated else self._listener)(at, case)
        elif self.narrated:
            return
        elif word in _THEY and self._is_pronoun(at):
            self._speaker(at, word)
        elif word in _WE and self.words[at] != "US":
            self._group(at, _WE[word])

    @property
    def _they_is_taken(self) -> bool:
        return "they" in self._plain or "their" in self._plain

    def _speaker(self, at: int, case: str) -> None:
        is_joint = case == "i" and self._after(at) == "and"
        by_name = case != "myself" and (not self._named or self._they_is_taken or is_joint)
        self.words[at] = SPEAKER + ("'s" if case in ("my", "mine") else "") if by_name else _THEY[case]
        # After "the player's sister", "they" could be either.
        self._named = self._named or case != "my"
        if case == "i":
            self._singular = by_name
            self._agree(at, singular=by_name)

    def _listener(self, at: int, case: str) -> None:
        # "Told Wren to mind their step" is clear while "their" can be nobody else's.
        is_clear = self._listener_acts and self._plain.count("i") <= 1 and _OTHERS.isdisjoint(self._plain)
        by_name = case != "myself" and not (case == "my" and is_clear)
        self.words[at] = LISTENER + ("'s" if case in ("my", "mine") else "") if by_name else _THEY[case]
        self._listener_acts = (
            self._listener_acts
            or case == "i"
            or ((self._before(at), case) == ("told", "me") and self._after(at) != "that")
        )
        if case == "i" and self._plain[max(at - 2, 0) : at] != ["i", "and"]:
            self._agree(at, singular=True)

    def _group(self, at: int, case: str) -> None:
        """The speaker alone stands for "we", where that is true too and nothing shows who else is meant."""
        with_listener = self.voice.deed or self.voice.promises or "you" in self._plain
        somebody = _SOMEBODY.search(" ".join(self._plain[:at]))
        if (
            case == "me"
            and self._before(at) == "of"
            and self._before(at - 1) in _AMOUNTS
            and not with_listener
            and not self._group_named
        ):
            self.words[at] = f"{SPEAKER}'s {_FRAMES['group']}"
        elif self._group_named or (self._named and (somebody or case == "my")):
            self.words[at] = _THEY[case]
        elif case in ("i", "me") and (with_listener or _TOGETHER.search(self.text)) and not somebody:
            self.words[at] = f"{'they' if self._named and case == 'i' else SPEAKER} and "
            self.words[at] += LISTENER if with_listener else _FRAMES["someone"]
            self._named = self._group_named = True
        else:
            self._speaker(at, case)
            return
        if case == "i":
            self._singular = False
            self._agree(at, singular=False)

    def _before(self, at: int) -> str:
        return self._plain[at - 1] if at and self.gaps[at] == " " else ""

    def _after(self, at: int) -> str:
        return self._plain[at + 1] if at + 1 < len(self.words) and self.gaps[at + 1] == " " else ""

    def _is_pronoun(self, at: int) -> bool:
        """Not the numeral of Henry I, nor a coal mine."""
        before = self._before(at)
        if self._plain[at] == "i":
            return not (at > 1 and before and self.words[at - 1].istitle() and not self._has_verb(at))
        if self._plain[at] == "mine":
            is_thing = before in _DETERMINERS or before in ("to", "i", "we") or before in _MINES
            return (not is_thing and not self.words[at].istitle()) or not before
        return True

    def _has_verb(self, at: int) -> bool:
        verb = self._verb_after(at)
        return verb is not None and (self._plain[verb] in AUXILIARIES or bool(forms(self._plain[verb])))

    def _around(self, at: int) -> tuple[str, str]:
        return f"{self._before(at)} {self._plain[at]}", f"{self._plain[at]} {self._after(at)}"

    def _verb_after(self, at: int) -> int | None:
        while after := self._after(at):
            at += 1
            if not is_adverb(after) and after != "both" and "no longer" not in self._around(at):
                return at
        return None

    def _is_subject(self, at: int) -> bool:
        before, verb = self._before(at), self._verb_after(at)
        if before in AUXILIARIES and self._is_inverted(at):
            return True
        if not self._has_verb(at) or verb is None:
            return False
        if not before or before in _REPORTING:
            return True
        if before in _PREPOSITIONS:
            return False
        if self._plain[verb] in AUXILIARIES:
            return before not in ("let", "make", "made", "help", "helped")
        # "The book you like", but "made you laugh".
        return not forms(before) or self._before(at - 1) in _DETERMINERS

    def _is_inverted(self, at: int) -> bool:
        opener = self._before(at - 1)
        return self._before(at) in AUXILIARIES and (not opener or opener in _QUESTION_WORDS)

    def _agree(self, at: int, *, singular: bool) -> None:
        if self._is_inverted(at):
            self._inflect(at - 1, singular)
            return
        verb = self._verb_after(at)
        if verb is None or self._plain[verb] == "and":
            return
        self._inflect(verb, singular)
        if singular and self.words[verb].lower() != self._plain[verb]:
            self._agree_onward(verb)

    def _agree_onward(self, verb: int) -> None:
        """As in "keeps bees and sells honey", but not in "likes to sing and dance" or "likes salt and pepper"."""
        if self._plain[verb] in ("do", "don't") or (self._plain[verb] in AUXILIARIES and self._has_verb(verb)):
            return
        for at in range(verb + 1, len(self.words)):
            word = self._plain[at]
            if (word in ("i", "you", "we", "they", UNSAID) and self._has_verb(at)) or word in MODALS:
                return
            if (word == "to" and "VB" in forms(self._after(at))) or set(self.gaps[at]) & set(";:."):
                return
            is_link = word in ("and", "but", "or", "nor", "then")
            listed = self.gaps[at] == ", " and word in _COMMON_VERBS and self._plain[verb] not in ("am", "are")
            following = self._verb_after(at) if is_link else at if listed else None
            if following is not None and self._is_another_verb(following):
                self._inflect(following, singular=True)

    def _is_another_verb(self, at: int) -> bool:
        word = self._plain[at]
        if word in AUXILIARIES:
            return self._before(at) not in ("both", "all", "neither")
        plainly = self._before(at) == "nor" or word in _COMMON_VERBS or self._after(at) in _OBJECTS
        return "VB" in forms(word) and (plainly or not (can_be(word, "NOUN") or can_be(word, "ADJ")))

    def _inflect(self, at: int, singular: bool) -> None:
        self.words[at] = agreeing(self._plain[at], singular=singular, habitual=self.voice.lasting)
