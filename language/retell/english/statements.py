"""English clauses as one first-person statement of what was said or done."""

import re
from dataclasses import replace
from itertools import groupby

from language.labels import Act, Deed, Slot
from language.retell.english import tenses
from language.retell.english.forms import LEAD, Clause, Form, clause_of, may_be_order
from language.retell.english.questions import from_slot, parse
from language.retell.english.verbs import AUXILIARIES, can_be, forms, is_known
from language.retell.parts import DATE, UNSAID, Piece, Rewrites, Voice
from language.words import EN

# A longer fragment reads badly inside quotation marks of ours.
LONGEST_QUOTED = 80
# In letters: Robin, Hunter.
LONGEST_NOUN_NAME = 6

_FRAMES: dict[str, str] = EN.table("frames")
_REWRITES = Rewrites(EN)
_SPEAKER = re.compile(r"\b(?:I|me|my|mine|myself|we|us|our)\b", re.IGNORECASE)
_LISTENER = re.compile(r"\byou(?:rs?|rself)?\b", re.IGNORECASE)
# A name, a number or a date, which needs no question to show what it is.
_BARE_VALUE = re.compile(r"(?:it is )?(?:[A-Z\d][\w'-]*|[a-z]+ \d+\w*|\w+ty[- ]\w+)(?: [A-Z\d][\w'-]*){0,2}(?:, .*)?")
_PLAIN_SLOTS = (Slot.NAME, Slot.NICKNAME, Slot.AGE, Slot.BIRTHDAY, Slot.HOME, Slot.ORIGIN)
_PROMISING = re.compile(EN.table("patterns")["promising"], re.IGNORECASE)
_GOT = re.compile(rf"(?<=^I )got(?= {EN.pattern('determiners')} (?![\w ]*(?:[{DATE}]|when\b|ago\b)))")
_DATED = re.compile(f"[{DATE}]")
_CONTINUES = re.compile(rf"(?:{EN.pattern('conjunctions', 'subordinators', 'prepositions')}|which|who|where)\b")
_DEPENDENT = re.compile(rf"(?:\S+ ){{0,2}}{EN.pattern('subordinators')}\b")
_PREPOSITION = re.compile(rf"{EN.pattern('prepositions')}\b")
_HABIT = re.compile(r"\b(?:always|never|usually|often|sometimes)\b")
_BARE_NOUNS = EN.words("bare_nouns")
_PARENTS = EN.words("parents")
_FUNCTION_WORDS = (
    EN.words("determiners", "not_names", "prepositions", "subordinators", "subjects", "counts") | AUXILIARIES
)


def state(pieces: list[Piece], voice: Voice) -> str:
    told: list[str] = []
    for action, group in groupby(pieces, lambda piece: piece.action):
        if action:
            told += map(_done, group)
        else:
            told.append(_said(list(group), voice, framed=bool(told)))
    return _joined([Clause(text, Form.OWN if text.startswith("I ") else Form.OTHER, restored=True) for text in told])


def _done(action: Piece) -> str:
    told = _REWRITES.first(action.text, "note") or tenses.acted(action.text)
    return told or _said([action], Voice(Act.EVENT), framed=False)


def _said(pieces: list[Piece], voice: Voice, *, framed: bool) -> str:
    is_bare = voice.slot in _PLAIN_SLOTS and _BARE_VALUE.fullmatch(pieces[0].text)
    texts = (piece.text if is_bare else _uncapitalised(piece.text) for piece in pieces)
    pieces = [replace(piece, text=_REWRITES.every(text)) for piece, text in zip(pieces, texts, strict=True)]
    # "In my day, I rowed" is one statement.
    leads_in = len(pieces) > 1 and _PREPOSITION.match(pieces[0].text) and pieces[1].text.startswith("I ")
    clauses = [clause_of(piece, voice, opens=not (at or leads_in)) for at, piece in enumerate(pieces) if piece.text]
    if len(clauses) > 1 and clauses[-1].form is Form.QUESTION and not voice.deed:
        clauses.pop()
    if len(clauses) == 1 and "," not in clauses[0].text:
        clauses = [replace(clauses[0], text=re.sub(r"^because (?!of )", "", clauses[0].text))]
    if not clauses:
        return _FRAMES["promise" if voice.promises else "say"]
    if clauses[0].form is not Form.OWN and is_bare and (statement := from_slot(clauses[0].text, voice)):
        clauses[0] = Clause(statement, Form.OWN)
    if voice.promises:
        return _promise(clauses)
    for at, clause in enumerate(clauses):
        if done := _REWRITES.first(clause.text, voice.deed):
            rest = clauses[:at] + clauses[at + 1 :]
            if rest and rest[0].form is Form.ORDER:
                return _joined([Clause(done, Form.OWN), *rest])
            return f"{done}, saying {_joined(rest)}" if rest else done
    if voice.deed in _FRAMES and not (voice.deed is Deed.THREAT and tenses.is_past(clauses[0].text)):
        return _reported(_FRAMES[voice.deed], clauses)
    clauses = [clause for clause in clauses if clause.text.lower() not in ("sorry", "thanks")] or clauses
    if voice.act is Act.PLAN:
        return _plan(clauses)
    clauses = [replace(clause, text=_in_its_day(clause.text, voice)) for clause in clauses]
    first, body = clauses[0], _joined(clauses)
    if first.form in (Form.ORDER, Form.QUESTION):
        return body
    if may_be_order(first.text):
        return _fragment(body, voice)
    is_about_own = first.text.startswith(("my ", "our ")) and len(first.text.split()) > 3
    if first.form is Form.FRAGMENT and not is_about_own and not any(clause.form is Form.OWN for clause in clauses):
        return _fragment(body, voice)
    if voice.deed or framed:
        stands = not framed and first.form is Form.OWN and tenses.is_past(first.text)
    elif voice.act in (Act.FACT, Act.FIX, Act.EVENT):
        stands = any(clause.form is Form.OWN for clause in clauses) or bool(_SPEAKER.search(first.text))
    else:
        stands = first.form is Form.OWN and voice.act in (Act.STATE, Act.WISH)
    stands = stands and (voice.lasting or not tenses.is_remark(first.text))
    return body if stands else f"{_saying(body, voice)} {body}"


def _saying(body: str, voice: Voice) -> str:
    addressed = voice.deed or voice.act is Act.ADVICE
    return _FRAMES["tell" if addressed and not _LISTENER.search(body) else "say"]


def _fragment(body: str, voice: Voice) -> str:
    if voice.deed or voice.act is Act.ADVICE or _LISTENER.search(body):
        return _reported(_saying(body, voice).removesuffix(" that"), [Clause(body, Form.FRAGMENT)])
    return f"{_FRAMES['say']} “{body}”" if _is_quotable(body) else f"{_FRAMES['say']}: {body}"


def _reported(frame: str, clauses: list[Clause]) -> str:
    if all(clause.form in (Form.OWN, Form.OTHER) for clause in clauses):
        return f"{frame}, saying {_joined(clauses)}"
    words = ", ".join(clause.text for clause in clauses)
    return f"{frame}: “{words}”" if _is_quotable(words) else f"{frame}: {words}"


def _is_quotable(words: str) -> bool:
    changes = _SPEAKER.search(words) or _LISTENER.search(words) or re.search("[\ue000-\ue8ff]", words)
    return len(words) <= LONGEST_QUOTED and not changes


def _plan(clauses: list[Clause]) -> str:
    plans = [tenses.planned(clause.text) if clause.form is Form.OWN else None for clause in clauses]
    worded = [
        replace(clause, text=plan.replace(" will ", " would ") if plan else tenses.foreseen(clause.text))
        for clause, plan in zip(clauses, plans, strict=True)
    ]
    if plans[0] or clauses[0].form in (Form.ORDER, Form.QUESTION):
        return _joined(worded)
    return f"{_FRAMES['mention' if clauses[0].form is Form.FRAGMENT else 'say']} {_joined(worded)}"


def _promise(clauses: list[Clause]) -> str:
    texts = (
        _PROMISING.sub("", re.sub(r"^I (?:promise|swear|vow) to (?!you\b)", "I will ", each.text)) for each in clauses
    )
    clauses = [clause_of(Piece(text), Voice(Act.PROMISE)) for text in texts if text]
    if not clauses:
        return _FRAMES["vow"]
    if first := tenses.promised(clauses[0].text):
        return _joined([Clause(first, Form.OWN), *clauses[1:]])
    if clauses[0].form in (Form.OWN, Form.OTHER):
        return f"{_FRAMES['promise']} {_joined(clauses)}"
    return _reported(_FRAMES["vow"], clauses)


def _in_its_day(text: str, voice: Voice) -> str:
    if voice.act is Act.STATE and not voice.deed and not _HABIT.search(text) and not tenses.is_standing(text):
        return tenses.backshifted(text)
    if voice.slot is Slot.NAME:
        return _REWRITES.first(text, "name") or text
    if voice.lasting:
        return _GOT.sub("have", text)
    passing = voice.act is Act.EVENT and not voice.deed and (_DATED.search(text) or tenses.is_under_way(text))
    return tenses.backshifted(text) if passing else text


def _joined(clauses: list[Clause]) -> str:
    written, previous, ordered = "", None, False
    for number, clause in enumerate(clauses):
        text, form = _as_statement(clause), Form.OWN if clause.form in (Form.ORDER, Form.QUESTION) else clause.form
        if not written:
            written = re.sub(r"(?i)^(?:and|but|so) ", "", text)
        elif previous is Form.OWN and text.startswith(("and I ", "but I ")) and " I " not in written and not ordered:
            written += f" {text[:3]} {UNSAID}{text[5:]}"
        elif _CONTINUES.match(text) and not (form is Form.OWN and _PREPOSITION.match(text)):
            written += (" " if text.startswith(("and ", "because ")) else ", ") + text
        elif form is previous is Form.OWN and text.startswith("I ") and (clause.restored or form is not clause.form):
            link = "," if number < len(clauses) - 1 else ", and" if " and " in written else " and"
            written += f"{link} {UNSAID}{text[1:]}"
        else:
            is_dependent = Form.FRAGMENT in (form, previous) or _DEPENDENT.match(clauses[number - 1].text)
            written += (", " if is_dependent else "; ") + text
        previous, ordered = form, clause.form is Form.ORDER
    return written


def _as_statement(clause: Clause) -> str:
    text = LEAD.sub("", clause.text, count=1) if not _DATED.match(clause.text) else clause.text
    if clause.form is Form.ORDER:
        return _REWRITES.first(text, "order") or text
    if clause.form is not Form.QUESTION:
        return _with_should(clause.text)
    if request := _REWRITES.first(text, "request"):
        return request
    question = parse(text)
    return f"I asked {question.indirect()}" if question else _reported("I asked", [Clause(text, Form.FRAGMENT)])


def _with_should(text: str) -> str:
    """An order under a condition, which cannot be reported as it stands: "if it rains, take my coat"."""
    condition, _, rest = text.rpartition(", ")
    follows = condition.startswith(("if ", "when ")) and not _CONTINUES.match(rest)
    if follows and clause_of(Piece(rest), Voice(Act.ADVICE)).form is Form.ORDER:
        return f"{condition}, {_REWRITES.first(rest, 'should')}"
    return text


def _is_named_subject(word: str, rest: str) -> bool:
    """A common noun would have an article: "Robin is late"."""
    if len(word) > LONGEST_NOUN_NAME or word in _BARE_NOUNS or word.endswith(("s", "ing")) or not can_be(word, "NOUN"):
        return False
    verb = rest.partition(" ")[0]
    return verb in AUXILIARIES or (bool(forms(verb) & {"VBD", "VBZ"}) and not can_be(verb, "NOUN"))


def _uncapitalised(text: str) -> str:
    """A capital that only marks the start of a sentence."""
    first, _, rest = text.partition(" ")
    word = first.lower().strip(",:").removesuffix("'s")
    if first == "I" or word in _PARENTS or first[1:] != first[1:].lower():
        return text
    may_be_name = (rest[:1].isupper() and not rest.startswith("I ")) or _is_named_subject(first.lower(), rest)
    return (
        first.lower() + text[len(first) :] if word in _FUNCTION_WORDS or (is_known(word) and not may_be_name) else text
    )
