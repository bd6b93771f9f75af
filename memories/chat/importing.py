"""Moving a chat log into a bond. Ids come from the messages themselves, so a second import adds only what is new."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

from django.core.exceptions import ValidationError

from characters.macros import fill_macros
from language.script import folded
from memories.bonds import locked, saved
from memories.chat.history import Position, digest, reply_id, spoken
from memories.chat.logs import LogMessage, Version
from memories.erase import take_back
from memories.models import Bond, Speaker
from memories.models.working import Exchange
from memories.remember import read_bond
from memories.tombstones import buried, id_stone, line_stone, text_digest
from memories.turns import MAX_TURN_LENGTH, NewTurn, local_time, post_turns
from memories.wording import names_of

BATCH_TURNS = 100

_PREFIX = "log-"


@dataclass
class Counts:
    stored: int = 0
    # Imported before, or said through Jide's own chat.
    known: int = 0
    # Erased, or on a blocked topic.
    withheld: int = 0
    # Hidden and empty messages, and those of a group's other members.
    skipped: int = 0


class LogImport:
    def __init__(self, bond: Bond, messages: Sequence[LogMessage], *, speakers: Collection[str] = ()) -> None:
        """`speakers` are the character's names in a log that has several."""
        if bond.paused:
            raise ValidationError({"player": "This player has paused memory."})
        self.bond = bond
        names = _own_names(bond, messages, speakers)
        shown = (m for m in messages if not m.is_system and (m.is_user or m.is_narration or m.name in names))
        told = [(m, text) for m in shown if (text := self._text(m, m.text))]
        self.counts = Counts(skipped=len(messages) - len(told))
        self.turns: list[NewTurn] = []
        self._swipes: set[str] = set()
        self._dated: set[str] = set()
        seen: Counter[str] = Counter()
        times = _in_order([m.at and local_time(bond, m.at) for m, _ in told], local_time(bond, None))
        for (message, text), at in zip(told, times, strict=True):
            speaker = _speaker(message)
            for start in range(0, len(text), MAX_TURN_LENGTH):
                name = _name(speaker, Version(text[start : start + MAX_TURN_LENGTH], message.at))
                self.turns.append(NewTurn(speaker, text[start : start + MAX_TURN_LENGTH], f"{name}.{seen[name]}", at))
                seen[name] += 1
                self._dated |= {_moment(name)} if message.at else set()
            self._swipes |= {_name(speaker, Version(self._text(message, s.text), s.at)) + ".0" for s in message.swipes}

    def run(self) -> Iterator[int]:
        """Store and read the log, and say how many turns each step has done. It is safe to stop and run again."""
        self.bond = bond = saved(self.bond)
        known = set(bond.turns.values_list("external_id", flat=True))
        self._take_back_replaced(known)
        positions = _positions(self.turns)
        chatted = self._chatted(positions, known)
        for batch in _batches(self.turns):
            new = [turn for turn in batch if turn.id not in known and turn.id not in chatted]
            # Known lines go along, because a reply is dropped or kept according to the line before it.
            post_turns(bond, [turn for turn in batch if turn.id not in chatted] if new else [])
            stored = bond.turns.filter(external_id__in=[turn.id for turn in new]).count()
            read_bond(bond.pk)
            self.counts.stored += stored
            self.counts.withheld += len(new) - stored
            self.counts.known += len(batch) - len(new)
            yield len(batch)
        if positions and self.turns[max(positions)].id not in chatted:
            self._hand_over(positions)

    def _text(self, message: LogMessage, text: str) -> str:
        if message.is_user:
            return text
        # A greeting is saved with its macros unfilled.
        return spoken(fill_macros(text, **names_of(self.bond, self.bond.character.language)) if "{{" in text else text)

    def _take_back_replaced(self, known: set[str]) -> None:
        """Messages that have been edited or swiped since the last import."""
        ids = {turn.id for turn in self.turns}
        # Another log may have a message of the same minute.
        edited = self._dated & {_moment(name) for name in ids - known} if ids & known else set()
        if replaced := [name for name in known - ids if name in self._swipes or _moment(name) in edited]:
            with locked(self.bond):
                take_back(self.bond, list(self.bond.turns.filter(external_id__in=replaced)))

    def _chatted(self, positions: dict[int, Position], known: set[str]) -> set[str]:
        """The lines that came through chat, whether kept, erased or paused, and the replies to them."""
        stones = {
            at: {id_stone(self.bond, p.line_id), line_stone(self.bond, p.line_id, text_digest(self.turns[at].text))}
            for at, p in positions.items()
        }
        gone = buried([stone for pair in stones.values() for stone in pair])
        chatted, inside = set(), False
        for at, turn in enumerate(self.turns):
            if at in positions:
                answered = reply_id(turn.id) in known
                inside = answered or positions[at].line_id in known or not gone.isdisjoint(stones[at])
            if inside and turn.speaker != Speaker.NARRATOR:
                chatted.add(turn.id)
        return chatted

    def _hand_over(self, positions: dict[int, Position]) -> None:
        """Let chat go on from the log's last line, and regenerate or continue its reply."""
        at = max(positions)
        line, reply = self.turns[at], next((t for t in self.turns[at:] if t.speaker == Speaker.CHARACTER), None)
        with locked(self.bond):
            if not Exchange.objects.filter(bond=self.bond, at__gt=line.at).exists():
                Exchange(
                    bond=self.bond,
                    line_id=line.id,
                    reply_id=reply.id if reply else reply_id(line.id),
                    at=local_time(self.bond, line.at),
                    reply=digest(reply.text) if reply else 0,
                    lines=len(positions),
                    follows=len(positions) > 1,
                    reshaped=self.bond.reshaped,
                    **asdict(positions[at]),
                ).save()


def _own_names(bond: Bond, messages: Sequence[LogMessage], speakers: Collection[str]) -> set[str]:
    names = {m.name for m in messages if not (m.is_user or m.is_system or m.is_narration)}
    wanted = set(map(folded, speakers or [bond.character.name, bond.character.external_id]))
    if not speakers and len(names - {""}) <= 1:
        return names
    if own := {name for name in names if folded(name) in wanted}:
        return own
    raise ValidationError({"speaker": f"Say with --speaker which of these is the character: {sorted(names)[:20]}."})


def _speaker(message: LogMessage) -> str:
    return Speaker.PLAYER if message.is_user else Speaker.NARRATOR if message.is_narration else Speaker.CHARACTER


def _name(speaker: str, version: Version) -> str:
    moment = f"{speaker} {version.at and version.at.isoformat()}"
    return f"{_PREFIX}{text_digest(moment) % 2**48:012x}-{digest(version.text) % 2**48:012x}"


def _moment(name: str) -> str:
    """The part of an id that stands for who spoke and when."""
    return name.rpartition("-")[0]


def _in_order(times: Sequence[datetime | None], default: datetime) -> list[datetime]:
    """The file's order wins. The longest run of times that agrees with it stands; the others take their neighbour's."""
    ends: list[datetime] = []
    lengths = {}
    for at, time in enumerate(times):
        if time:
            lengths[at] = length = bisect_right(ends, time)
            ends[length : length + 1] = [time]
    standing, wanted = {}, len(ends) - 1
    for at in reversed(lengths):
        if lengths[at] == wanted:
            standing[at], wanted = times[at], wanted - 1
    current = standing[min(standing)] if standing else default
    return [(current := standing.get(at) or current or default) for at in range(len(times))]


def _positions(turns: Sequence[NewTurn]) -> dict[int, Position]:
    """For each of the player's lines, where it stood when a client sent it."""
    positions, earlier, heard = {}, 0, ""
    for at, turn in enumerate(turns):
        if turn.speaker == Speaker.PLAYER:
            positions[at] = Position(digest(turn.text), earlier, digest(heard))
            earlier, heard = positions[at].line, ""
        elif turn.speaker == Speaker.CHARACTER:
            heard += turn.text
    return positions


def _batches(turns: Sequence[NewTurn]) -> Iterator[list[NewTurn]]:
    """Never between a line and its reply."""
    batch: list[NewTurn] = []
    for turn in turns:
        if len(batch) >= BATCH_TURNS and batch[-1].speaker != Speaker.PLAYER:
            yield batch
            batch = []
        batch.append(turn)
    yield batch
