"""The one writer: it checks what a reader proposed against the player's rules and what is known, and applies it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache, cached_property
from itertools import pairwise

from characters.bulk import insert_all, update_all
from characters.sql import Query
from language.labels import Deed
from language.terms import content_words, search_terms, term_ids
from memories.models import Bond, Excerpt, Memory, PlayDay, Speaker, Tally, Turn
from memories.readers.proposals import Proposal, Reading
from memories.relationship import record_deed, record_talk, settle
from memories.remember.drafts import deed_carrier, draft_excerpt, draft_memory
from memories.remember.hindsight import check_against_later_events
from memories.remember.mentions import note_mentions
from memories.remember.reading import Result
from memories.remember.rules import is_deep_enough, only_asks, reinforce, standing_for, supersede, tells_again
from memories.remember.second_thoughts import asks_to_forget, drop_slip, forget_on_request
from memories.tally import tally

# How many of a day's latest events a new one is compared with.
RETELLING_WINDOW = 30

# Memories with no date count as one day's.
_LATEST_EVENTS = Query(
    f"""select {{columns}} from (
            select *, row_number() over (partition by occurred_on order by id desc) as age from memories_memory
            where bond_id = %(bond)s and kind = 'event' and form = 'single' and status <> 'suggested'
              and array_position(%(days)s::date[], occurred_on) is not null
        ) m where age <= {RETELLING_WINDOW} order by id""",
    m=Memory,
)


def write(bond: Bond, result: Result) -> None:
    """Apply a reading to the locked bond. Turns after a request to forget stay unread, to be read without its words."""
    writer = _Writer(bond, result, result.fact_keys)
    talk = list(result.earlier)
    for turn, reading in zip(result.turns, result.readings, strict=True):
        looks_back = talk if reading.forget or reading.mends_slip else []
        own = [t for t in reversed(looks_back) if (t.speaker, t.conversation) == (turn.speaker, turn.conversation)]
        if asks_to_forget(turn, reading):
            writer.save()
            forget_on_request(bond, turn, reading, own, result.embeddings)
            return
        if reading.mends_slip and reading.proposals and own and not turn.follows_gap:
            writer = _Writer(bond, result, writer.save())
            numbers = {number for proposal in reading.proposals for number in proposal.replaces}
            replaced = {key for number, key in enumerate(writer.fact_keys) if number in numbers}
            writer.add(turn, reading, prompt=own[0], outdates=drop_slip(bond, own[0], reading, replaced))
        else:
            writer.add(turn, reading, prompt=talk[-1] if talk else None)
        talk.append(turn)
    writer.save()


@dataclass
class _Writer:
    """Gathers a batch's rows, to insert them together."""

    bond: Bond
    result: Result
    # The stored facts, by the reader's numbering. None for one that was not kept.
    fact_keys: Sequence[int | None]
    read: list[Turn] = field(default_factory=list)
    new: list[Memory] = field(default_factory=list)
    changed: dict[int, Memory] = field(default_factory=dict)
    excerpts: list[Excerpt] = field(default_factory=list)
    deeds: list[tuple[Turn, Deed, Excerpt | None, bool]] = field(default_factory=list)
    # The facts proposed since, which take the next numbers.
    proposed: list[Memory | None] = field(default_factory=list)
    loaded: dict[int | None, Memory] = field(default_factory=dict)
    words_of: Callable[[str], set[str]] = field(default_factory=lambda: cache(content_words))

    def add(self, turn: Turn, reading: Reading, *, prompt: Turn | None, outdates: Sequence[int] = ()) -> None:
        """`prompt` is the line that it answers or mends. It `outdates` the facts that a mended slip had."""
        self.read.append(turn)
        deed = reading.deed if turn.speaker != Speaker.CHARACTER else None
        carrier, cause, is_news = deed_carrier(reading.proposals), None, False
        for proposal in reading.proposals:
            draft = draft_memory(self.bond, turn, proposal, deed if proposal is carrier else None, self.result)
            inherited = [self._load(key) for key in outdates if proposal is carrier]
            memory = None if only_asks(turn, proposal) else self._place(draft, proposal, inherited)
            if proposal.kind == Memory.Kind.FACT:
                self.proposed.append(memory)
            if memory:
                excerpt = self._cite(memory, turn, proposal)
                excerpt.question = prompt if proposal.answers_question or reading.mends_slip else None
                if proposal is carrier:
                    cause, is_news = excerpt, memory is draft
        if deed:
            self.deeds.append((turn, deed, cause, is_news))

    def save(self) -> list[int | None]:
        """Returns the keys of all the facts so far."""
        # Links between new memories can only be stored once both have keys.
        links = [(m, m.replaced_by, m.challenges) for m in self.new if m.status != Memory.Status.ACTIVE]
        for memory, *_ in links:
            memory.replaced_by = memory.challenges = None
        insert_all(self.new)
        for memory, replaced_by, challenges in links:
            memory.replaced_by, memory.challenges = replaced_by, challenges
            self.changed[memory.pk] = memory
        update_all(list(self.changed.values()))
        insert_all(self.excerpts)
        self._check_late_facts()
        self._mark_read()
        self._move_relationship()
        note_mentions(self.bond, self.read, self.result)
        tally(self.bond.character.game_id, Tally.Measure.WRITTEN, len(self.new))
        return [*self.fact_keys, *(fact.pk if fact else None for fact in self.proposed)]

    def _place(self, draft: Memory, proposal: Proposal, inherited: list[Memory | None]) -> Memory | None:
        """The memory that the proposal's words belong to: a known one, the draft, or none."""
        named = [*inherited, *(self._fact(number, draft) for number in proposal.replaces)]
        same = self._same_as(draft, proposal)
        if same and same.replaced_by and same.replaced_by.said_at < draft.said_at:  # it holds once more
            same, named = None, [*named, same]
        replaced = [standing_for(fact) for fact in named if fact]
        same = same or self._suggested_already(draft, replaced)
        if same and same not in replaced:
            same.said_at = max(same.said_at, draft.said_at)
            same.tentative = same.tentative and draft.tentative
            reinforce(self.bond, same, draft.said_at)
            memory = self._touch(same)
        elif replaced or is_deep_enough(self.bond, draft):
            memory = draft
            self.new.append(draft)
            if draft.kind == Memory.Kind.EVENT:
                self._events[draft.occurred_on].append(draft)
        else:
            return None
        # Settled facts first: a suggestion must not outdate anything before the player has accepted it.
        for old in sorted(replaced, key=lambda fact: not fact.settled):
            if memory.status == Memory.Status.ACTIVE and (memory is draft or not old.settled):
                supersede(self._touch(old), memory)
        return memory

    def _same_as(self, draft: Memory, proposal: Proposal) -> Memory | None:
        if draft.kind == Memory.Kind.FACT:
            return None if proposal.repeats is None else self._fact(proposal.repeats, draft)
        earlier = self._events[draft.occurred_on][-RETELLING_WINDOW:]
        return next((event for event in earlier if tells_again(draft, event, self.words_of)), None)

    def _suggested_already(self, draft: Memory, replaced: list[Memory]) -> Memory | None:
        settled = [fact for fact in replaced if fact.settled]
        if not (settled and draft.value):
            return None
        waiting = self.bond.memories.filter(challenges__in=settled, kind=draft.kind, value=draft.value)
        return self._load(waiting.values_list("pk", flat=True).first())

    def _fact(self, number: int, draft: Memory) -> Memory | None:
        keys = self.fact_keys
        if 0 <= number < len(keys):
            fact = self._load(keys[number])
        else:
            fact = self.proposed[number - len(keys)] if 0 <= number - len(keys) < len(self.proposed) else None
        # The character's word changes only what she told herself.
        if fact and (draft.speaker == Speaker.CHARACTER) != (fact.speaker == Speaker.CHARACTER):
            return None
        return fact

    def _load(self, key: int | None) -> Memory | None:
        """One instance for each stored memory, so that no change to it is lost."""
        if key and key not in self.loaded:
            self.loaded |= self.bond.memories.in_bulk([key])
        return self.loaded.get(key)

    @cached_property
    def _events(self) -> dict[date | None, list[Memory]]:
        """The latest of each day that the batch speaks of, oldest first."""
        days = {proposal.span.occurred_on for reading in self.result.readings for proposal in reading.proposals}
        events = defaultdict(list)
        for (event,) in _LATEST_EVENTS.all(bond=self.bond.pk, days=list(days)):
            events[event.occurred_on].append(event)
        return events

    def _touch(self, memory: Memory) -> Memory:
        memory.revision = self.bond.revision
        if memory.pk:
            self.changed[memory.pk] = memory
        return memory

    def _cite(self, memory: Memory, turn: Turn, proposal: Proposal) -> Excerpt:
        embeddings = self.result.embeddings
        excerpt = draft_excerpt(memory, turn, proposal.span, embeddings, is_detail=False)
        self.excerpts.append(excerpt)
        self.excerpts += [draft_excerpt(memory, turn, span, embeddings, is_detail=True) for span in proposal.details]
        return excerpt

    def _check_late_facts(self) -> None:
        told = [e for e in self.excerpts if not e.is_detail and e.memory.speaker == Speaker.PLAYER]
        facts = [e for e in told if (e.memory.kind, e.memory.status) == (Memory.Kind.FACT, Memory.Status.ACTIVE)]
        if not facts or not self._may_have_come_late():
            return
        for excerpt in facts:
            if self.bond.turns.filter(at__gt=excerpt.memory.said_at, pk__lt=excerpt.turn_id).exists():
                check_against_later_events(self.bond, excerpt, self.result)

    def _may_have_come_late(self) -> bool:
        first = self.read[0]
        in_order = all(one.at <= following.at for one, following in pairwise(self.read))
        return not in_order or self.bond.turns.filter(at__gt=first.at, pk__lt=first.pk).exists()

    def _mark_read(self) -> None:
        embeddings = self.result.embeddings
        for turn in self.read:
            turn.state, turn.failure, turn.revision = Turn.State.READ, "", self.bond.revision
            turn.terms = term_ids(search_terms(turn.text)).tobytes()
            turn.vector = embeddings.one(asked) if (asked := self.result.questions[turn.pk]) else None
            turn.embedder = embeddings.embedder.name
        update_all(self.read, ["state", "failure", "revision", "terms", "vector", "embedder"])

    def _move_relationship(self) -> None:
        bond = self.bond
        spoken = [turn for turn in reversed(self.read) if turn.speaker == Speaker.PLAYER]
        openers = {turn.at.astimezone(bond.zone).date(): turn for turn in spoken}
        days = sorted(openers.keys() - set(bond.play_days.filter(date__in=openers).values_list("date", flat=True)))
        PlayDay.objects.bulk_create(PlayDay(bond=bond, date=day) for day in days)
        for day in days:
            record_talk(bond, openers[day])
        for turn, deed, excerpt, is_news in self.deeds:
            record_deed(bond, turn, deed, excerpt=excerpt, is_news=is_news)
        if days or self.deeds:
            settle(bond)
