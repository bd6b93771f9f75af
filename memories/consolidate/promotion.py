"""Once is an event; the same thing on three separate days is a fact. The fact rests on copies of the excerpts."""

from datetime import datetime, timedelta

from language.labels import Act, Feeling, Slot, Topic
from memories.consolidate.happenings import BySubject, Happening
from memories.erase.rebuild import recount
from memories.importance import Factors, outlook_of, weigh
from memories.models import Bond, Excerpt, Memory, Speaker
from memories.screening import unwanted
from memories.summaries import day_of, summarise
from memories.summaries.recurring import SEPARATE_DAYS, plainest_first, subject_for
from memories.summaries.tellings import Names, Telling

# Three times in a year is not "often".
RECURS_WITHIN = timedelta(days=90)
# Beyond having the same words, the tellings must be this close in meaning: "ran a mile" is not "ran out of milk".
CLOSENESS = {Slot.LIKE: 0.2, Slot.DISLIKE: 0.2, Slot.HABIT: 0.5}
# What is weightier than this and told on three days is one piece of news.
MOST_HABIT_CONSEQUENCE = 4.5
FACT_CONSEQUENCE = 4.0
TASTE_OF_FEELING: dict[str, Slot] = {Feeling.ANNOY: Slot.DISLIKE, Feeling.ANGER: Slot.DISLIKE}
_STANDING = (Memory.Status.ACTIVE, Memory.Status.FADED)


def promote(bond: Bond, happenings: list[Happening]) -> int:
    """The bond is locked. Returns how many facts it made or confirmed."""
    own = [happening for happening in happenings if _is_of_player(happening)]
    if not any(happening.is_new for happening in own):
        return 0
    promoter = _Promoter(bond, own)
    promoter.extend_facts()
    return sum(promoter.promote(slot) for slot in (Slot.DISLIKE, Slot.LIKE, Slot.HABIT))


class _Promoter:
    def __init__(self, bond: Bond, happenings: list[Happening]) -> None:
        self.bond, self.happenings, self.index = bond, happenings, BySubject(happenings)
        facts = bond.memories.filter(kind=Memory.Kind.FACT, about=Speaker.PLAYER).select_related("replaced_by")
        names = {language: Names.of(bond, language) for language in {fact.language for fact in facts}}
        self.facts = [(fact, Telling(fact.text, names[fact.language])) for fact in facts]

    def extend_facts(self) -> None:
        """Later tellings join the fact, so that erasing it leaves nothing to promote it from again."""
        for fact, telling in self.facts:
            if fact.form == Memory.Form.PROMOTED and fact.status in _STANDING and not fact.settled:
                like = self.index.about(subject_for(telling, fact.slot))
                if news := [h for h in like if h.is_new and _shows(h, fact.slot, negated=telling.negated)]:
                    self._cite(fact, self._excerpts(news))

    def promote(self, slot: Slot) -> int:
        leads = {h.telling: h for h in self.happenings if _may_lead(h, slot)}
        tried, count = set(), 0
        for telling in plainest_first(leads, slot):
            subject = subject_for(telling, slot)
            if (subject, telling.negated) not in tried:
                tried.add((subject, telling.negated))
                count += self._promote(leads[telling], subject, slot)
        return count

    def _promote(self, lead: Happening, subject: frozenset[str], slot: Slot) -> bool:
        about = self.index.about(subject)
        like = [h for h in about if _shows(h, slot, negated=lead.telling.negated)]
        like = [h for h in like if float(h.vector @ lead.vector) >= CLOSENESS[slot]]
        if sum(h.times for h in like) < SEPARATE_DAYS or not any(h.is_new for h in like):
            return False
        known = [fact for fact, told in self.facts if _covers(told.subject, subject, fact.slot == slot)]
        if any(map(_stands_in_the_way, known)):
            return False
        # Only what was said since the player last said otherwise counts.
        turnabouts = [(fact.replaced_by or fact).said_at for fact in known if fact.status == Memory.Status.OUTDATED]
        turnabouts += [h.memory.said_at for h in about if slot != Slot.HABIT and _taste(h) not in (None, slot)]
        excerpts = self._excerpts(like, since=max(turnabouts, default=None))
        if not _recurs(excerpts, lead.memory):
            return False
        doubted = [fact for fact in known if fact.slot == slot and fact.status in _STANDING]
        if doubted:
            doubted[0].tentative = False
            self._cite(doubted[0], [])
            return True
        return self._add_fact(lead, slot, excerpts)

    def _add_fact(self, lead: Happening, slot: Slot, excerpts: list[Excerpt]) -> bool:
        bond, event = self.bond, lead.memory
        fact = Memory(bond=bond, kind=Memory.Kind.FACT, form=Memory.Form.PROMOTED, act=Act.FACT, slot=slot)
        for name in ("language", "about", "speaker", "topics", "emotion", "said_at", "touched_on"):
            setattr(fact, name, getattr(event, name))
        # The player never said that it was a habit, so it fades when it stops.
        fact.tentative = slot == Slot.HABIT
        fact.text, fact.value = summarise(fact, excerpts) or "", lead.telling.topic[0]
        if not fact.text or unwanted(bond, [fact.text])[0]:
            return False
        weigh(fact, consequence=FACT_CONSEQUENCE, outlook=outlook_of(bond.character), vector=lead.vector)
        fact.save()
        self._cite(fact, excerpts)
        self.facts.append((fact, Telling(fact.text, lead.telling.names)))
        return True

    def _excerpts(self, happenings: list[Happening], since: datetime | None = None) -> list[Excerpt]:
        excerpts = self.bond.excerpts.filter(memory__in=[h.memory.pk for h in happenings], is_detail=False)
        return list((excerpts.filter(said_at__gt=since) if since else excerpts).defer("vector"))

    def _cite(self, fact: Memory, excerpts: list[Excerpt]) -> None:
        held = set(fact.excerpts.values_list("turn", "start"))
        copies = list(Excerpt.objects.filter(pk__in=[e.pk for e in excerpts if (e.turn_id, e.start) not in held]))
        for copy in copies:
            copy.pk, copy.memory, copy.revision = None, fact, self.bond.revision
        Excerpt.objects.bulk_create(copies)
        fact.said_at = max([fact.said_at, *(copy.said_at for copy in copies)])
        fact.revision = self.bond.revision
        recount(self.bond, fact)
        fact.save()


def _is_of_player(happening: Happening) -> bool:
    memory = happening.memory
    plain = memory.act in (Act.EVENT, Act.STATE) and not happening.deed
    return happening.is_ours and plain and memory.speaker == memory.about == Speaker.PLAYER


def _taste(happening: Happening) -> Slot | None:
    return happening.telling.taste or TASTE_OF_FEELING.get(happening.memory.feeling)


def _shows(happening: Happening, slot: str, *, negated: bool) -> bool:
    if happening.telling.negated != negated:
        return False
    if slot != Slot.HABIT:
        return _taste(happening) == slot
    light = Factors(**happening.memory.factors).consequence <= MOST_HABIT_CONSEQUENCE
    return light and not happening.telling.has("once", "likes", "dislikes")


def _may_lead(happening: Happening, slot: Slot) -> bool:
    """Whether the fact could be worded from it."""
    memory, telling = happening.memory, happening.telling
    if slot != Slot.HABIT:
        anothers = telling.has("likes", "dislikes") and telling.clause is None
        return not anothers and _shows(happening, slot, negated=False)
    # The weather is no habit of the player's, and nor is an opinion.
    done = (memory.act == Act.EVENT or bool(memory.feeling)) and Topic.WEATHER not in memory.topics
    return done and telling.clause is not None and _shows(happening, slot, negated=telling.negated)


def _covers(known: frozenset[str], subject: frozenset[str], same_slot: bool) -> bool:
    """A fact about one word, such as owning a dog, does not cover every habit that has the word."""
    return subject <= known or (known <= subject and len(known) >= (1 if same_slot else 2))


def _stands_in_the_way(fact: Memory) -> bool:
    """A fact that the reader doubted does not: recurring confirms it."""
    doubted = fact.tentative and fact.form == Memory.Form.SINGLE and fact.status in _STANDING and not fact.settled
    return fact.status != Memory.Status.OUTDATED and not doubted


def _recurs(excerpts: list[Excerpt], event: Memory) -> bool:
    days = sorted({day_of(excerpt, event) for excerpt in excerpts})
    return any(last - first <= RECURS_WITHIN for first, last in zip(days, days[SEPARATE_DAYS - 1 :], strict=False))
