"""Questions turned round into statements, and short answers completed from them."""

import re
from dataclasses import dataclass, replace

from language.labels import Slot
from language.retell.english.forms import Form, clause_of, words_of
from language.retell.english.spelling import WORD
from language.retell.english.verbs import AUXILIARIES, forms, inflect, is_adverb
from language.retell.parts import Piece, Voice
from language.words import EN, any_of

LONGEST_SHORT_ANSWER = 8

_INVERTED = re.compile(
    rf"(?:(?P<asked>{EN.pattern('question_words')}(?: [\w'-]+){{0,3}}?) )?(?P<auxiliary>{any_of(AUXILIARIES)}) "
    r"(?P<subject>(?:that|this|the) (?!an? |the |your |my |why |what )[\w-]+(?=$| yours| mine)"
    r"|(?:I|you|we|he|she|it|they|there|that)\b|(?:your|my) (?:favou?rite )?[\w'-]+) ?(?P<rest>.*)",
    re.IGNORECASE,
)
_OPPOSITE = {"i": "you", "me": "you", "my": "your", "mine": "yours", "myself": "yourself"}
_OPPOSITE |= {"your": "my", "yours": "mine", "yourself": "myself"}
_YES = re.compile(
    rf"\W*{EN.pattern('yes')}(?:\W+I (?:do|am|have|did|can|was))?"
    r"(?:\s*[^\w\s']|\s*$| (?=I\b)|(?<=\bye[sp]) |(?<=yeah) )",
    re.I,
)
_NO = re.compile(rf"\W*{EN.pattern('no')}(?:\s*[^\w\s']|\s*$| (?=I\b)|(?<=nope) |(?<=nah) )", re.I)
_DEGREE = re.compile(rf"(?:just |only )?(?:{EN.pattern('degrees')},? ?)+", re.I)
_PREPOSITIONS = EN.words("prepositions")
_NEGATIONS = EN.words("negations")
_COUNTS = EN.words("counts")
_AROUND_A_VALUE = re.compile(r"^it is | (?:works|is fine|will do)$")
_FRAMES: dict[str, str] = EN.table("frames")
_TEMPLATES: dict[str, str] = EN.table("answers")
# These say more than the question's own words would: "What do you do?"
_TEMPLATE_FIRST = (Slot.NAME, Slot.NICKNAME, Slot.AGE, Slot.BIRTHDAY, Slot.JOB, Slot.ORIGIN, Slot.ALLERGY, Slot.FEAR)


@dataclass(frozen=True)
class Question:
    # "what music"; empty if the answer is yes or no.
    asked: str
    auxiliary: str
    subject: str
    rest: str

    def statement(self, *, negative: bool = False) -> str:
        auxiliary = {"can't": "can", "won't": "will"}.get(self.auxiliary, self.auxiliary.removesuffix("n't"))
        if self.subject == "I":
            auxiliary = {"are": "am", "were": "was"}.get(auxiliary, auxiliary)
        elif self.subject == "you":
            auxiliary = {"am": "are", "was": "were"}.get(auxiliary, auxiliary)
        words = self.rest.split()
        if negative:
            words = [auxiliary, "never", *words[1:]] if words[:1] == ["ever"] else [auxiliary, "not", *words]
        elif auxiliary in ("do", "does", "did") and words:
            at = next((at for at, word in enumerate(words) if not is_adverb(word)), 0)
            words[at] = inflect(words[at], {"do": "VB", "does": "VBZ", "did": "VBD"}[auxiliary])
        else:
            words.insert(0, auxiliary)
        return " ".join([self.subject, *words]).replace("can not", "cannot")

    def indirect(self) -> str:
        statement = self.statement(negative=self.auxiliary.endswith("n't"))
        return f"{self.asked or 'whether'} {statement}"


def parse(text: str) -> Question | None:
    found = _INVERTED.fullmatch(text)
    if not found:
        return None
    return Question((found["asked"] or "").lower(), found["auxiliary"].lower(), found["subject"], found["rest"])


def complete(said: str, pieces: list[Piece], question: Piece, voice: Voice) -> list[Piece] | None:
    """The answer as statements that need no question, or None if it needs none. `said` is the answer as typed."""
    if any(clause_of(piece, voice).form is Form.OWN and len(words_of(piece.text)) > 3 for piece in pieces[:2]):
        return None
    asked = parse(_with_subject(question.text))
    asked = asked and replace(asked, subject=_turned(asked.subject, "I"), rest=_turned(asked.rest, "me"))
    yes, no = _YES.match(said), _NO.match(said)
    more = [piece for piece in pieces if not _YES.match(piece.text) and not _NO.match(piece.text)]
    if asked and not asked.asked and (yes or no) and " or " not in asked.rest:
        return [Piece(asked.statement(negative=True) if no else _affirmed(asked.statement())), *more]
    if asked and not asked.asked and pieces and _DEGREE.fullmatch(pieces[0].text) and " or " not in asked.rest:
        return [Piece(_when_asked(question, asked, pieces[0].text)), *pieces[1:]]
    if not pieces:
        return [Piece(_when_asked(question, asked, "yes" if yes else "no"))] if yes or no else None
    answer, comma, afterthought = pieces[0].text.partition(", ")
    if not 0 < len(words_of(answer)) <= LONGEST_SHORT_ANSWER or not _is_bare(replace(pieces[0], text=answer), voice):
        return None
    statement = None
    if _NEGATIONS.isdisjoint(words_of(answer)) and "n't" not in answer:
        filled = _filled(asked, answer) if asked else _who(question.text, answer)
        statement = (filled if voice.slot not in _TEMPLATE_FIRST else None) or from_slot(answer, voice) or filled
    return [Piece((statement or _when_asked(question, asked, answer)) + comma + afterthought), *pieces[1:]]


def from_slot(answer: str, voice: Voice) -> str | None:
    answer, comma, afterthought = _AROUND_A_VALUE.sub("", answer).partition(", ")
    words = words_of(answer)
    if not voice.slot or not words or words[0] in _PREPOSITIONS or "my" in words:
        return None
    if voice.slot is Slot.AGE and not re.fullmatch(EN.table("patterns")["age"], answer, re.IGNORECASE):
        return None
    shape = "counted" if _is_counted(answer) else "word" if len(words) == 1 else ""
    template = _TEMPLATES.get(f"{voice.slot}_{shape}") or _TEMPLATES.get(voice.slot)
    return template.format(_mid_sentence(answer)) + comma + afterthought if template else None


def _affirmed(statement: str) -> str:
    return re.sub(r"\b(?:any|ever) ", "", statement).replace(" any", " some")


def _when_asked(question: Piece, asked: Question | None, answer: str) -> str:
    turned = _turned(question.text, "me")
    about = asked.indirect() if asked else f"“{turned}?”" if turned == question.text else f"({turned}?)"
    return _FRAMES["answer"].format(question=about, answer=_mid_sentence(answer))


def _who(question: str, answer: str) -> str | None:
    found = re.fullmatch(r"(?i)who (is )?(.+)", _turned(question, "me"))
    return found and (f"{found[2]} is {answer}" if found[1] else f"{answer} {found[2]}")


def _is_counted(answer: str) -> bool:
    first = answer.split()[0].lower()
    return first in _COUNTS or first.isdigit()


def _mid_sentence(answer: str) -> str:
    first = answer.split()[0].lower()
    return answer[0].lower() + answer[1:] if first in _COUNTS or is_adverb(first) else answer


def _is_bare(piece: Piece, voice: Voice) -> bool:
    clause = clause_of(piece, voice)
    words = words_of(piece.text)
    is_thing = clause.restored and (len(words) <= 2 or words[0] in _PREPOSITIONS) and "VBD" not in forms(words[0])
    is_thing = is_thing or (words[:2] == ["it", "is"] and len(words) <= 5 and bool(voice.slot))
    return not piece.action and (clause.form is Form.FRAGMENT or is_thing)


def _with_subject(question: str) -> str:
    """Puts back the start that "Ever been skiing?" leaves out."""
    for pattern, start in EN.table("questions").items():
        if re.match(pattern, question, re.IGNORECASE):
            return f"{start} {question[0].lower()}{question[1:]}".replace("you you ", "you ")
    return question


def _turned(text: str, you: str) -> str:
    """The other speaker's words, as this one would put them."""

    def opposite(word: re.Match[str]) -> str:
        if word[0].lower() != "you":
            return _OPPOSITE.get(word[0].lower(), word[0])
        following = words_of(text[word.end() :])[:1]
        return "I" if following and following[0] in AUXILIARIES else you

    return re.sub(WORD, opposite, text)


def _filled(question: Question, answer: str) -> str | None:
    """The question's own words, with the answer where the gap is."""
    asked, words = question.asked.split()[:2], question.rest.split()
    placed = words_of(answer)[0] in _PREPOSITIONS
    if not asked:
        if _is_counted(answer) and question.statement().startswith("I have "):
            return f"I have {_mid_sentence(answer)}"
        statement, gaps = re.subn(
            r"\bany(?:thing|one|(?: other)? \w+)\b", lambda _: answer, question.statement(), count=1
        )
        return statement if gaps and not placed else None
    if asked[0] in ("why", "whose") or (asked[0] == "how" and asked[1:] not in (["many"], ["old"])):
        return None
    if asked[1:] == ["many"]:
        things = question.asked.split(maxsplit=2)[2:]
        answer = " ".join([answer, *things]) if len(answer.split()) == 1 else answer
    if words and words[-1] in _PREPOSITIONS:
        return None if placed else f"{question.statement()} {answer}"
    if asked[0] in ("where", "when") or asked[1:] == ["time"]:
        if not placed and asked[0] == "where":
            answer = (
                "to " if re.search(r"\b(?:go|going|headed|moving|move|travel)\b", question.rest) else "in "
            ) + answer
        return f"{question.statement()} {'at ' if asked[1:] == ['time'] and not placed else ''}{answer}"
    if placed or "do" in words or "doing" in words or (question.subject == "that" and words):
        return None
    gap = next((at for at, word in enumerate(words) if at and word in _PREPOSITIONS - {"to"}), len(words))
    return replace(question, rest=" ".join([*words[:gap], answer, *words[gap:]])).statement()
