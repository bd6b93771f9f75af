"""Storing a chat's newest line and its reply, and nothing else of the history."""

import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone

from characters.models.text import storable
from language.terms import search_terms
from memories.bonds import BondGoneError, locked, saved
from memories.chat.history import History, digest, reply_id
from memories.chat.moves import Move, move_of
from memories.chat.request import ChatRequest
from memories.erase import take_back
from memories.models import Bond, Speaker, Turn
from memories.models.working import Exchange
from memories.remember import read_soon
from memories.turns import MAX_TURN_LENGTH, NewTurn, post_turns
from memories.working.tools import Outcome, Tool, WritingTool
from memories.working.undo import Undo, recording, revert

# An edit that keeps this share of a reply's terms only touches it up, and leaves its tool calls standing.
TOUCH_UP = 0.7

NOT_STORED = Outcome(stored=False, reason="Nothing of this turn is remembered. Carry on without storing anything.")


class Attempt:
    """One request's try at a reply. Until `begin` has stored its line, it stores nothing."""

    def __init__(self, bond: Bond, request: ChatRequest, history: History, *, from_client: bool) -> None:
        self.bond, self.request, self.history = bond, request, history
        self.turn_ids: tuple[str, ...] = ()
        self._from_client = from_client
        self._id = uuid.uuid4()
        # Set while this attempt may store a reply.
        self._exchange: Exchange | None = None
        self._begun = ""
        self._undo: Undo = {}
        # The reply that is being regenerated and its tool calls, to put back if the new one fails.
        self._displaced: NewTurn | None = None
        self._redo: Undo = {}

    def begin(self) -> None:
        """Store the line, and take back whatever it stands in for."""
        if not self.request.remember or self.history.is_chore:
            return
        _check(self.history.line)
        self.bond = bond = saved(self.bond)
        with locked(bond):
            last = Exchange.objects.filter(bond=bond).first()
            line, reply = self._turns(last.line_id, last.reply_id) if last else (None, None)
            if last and last.reshaped != bond.reshaped:
                last.undo = {}
            answered = bool(last and last.reply and line)
            move = move_of(self.history, last, turn_id=self.request.turn_id, answered=answered, now=timezone.now())
            if last and move is Move.GO_ON:
                self._go_on(last, line, reply)
            elif not self.history.asks_to_continue:
                self._answer(move, last, line, reply)

    def call(self, tool: Tool) -> Any:
        if not isinstance(tool, WritingTool):
            return tool.call(self.bond, public=self.request.public)
        with self._standing() as exchange:
            if exchange is None or self.bond.paused:
                return NOT_STORED
            with recording(self.bond, self._undo), recording(self.bond, exchange.undo):
                outcome = tool.call(self.bond, public=self.request.public)
            self._update(undo=exchange.undo)
            return outcome

    def finish(self, reply: str) -> None:
        """The reply is whole."""
        text = _continued(self._begun, reply)[:MAX_TURN_LENGTH]
        with self._standing() as exchange:
            if exchange:
                if text:
                    self._post(self._new_turn(Speaker.CHARACTER, text, exchange.reply_id, at=exchange.at))
                self._update(attempt=None, reply=digest(text), undo=exchange.undo, reshaped=self.bond.reshaped)
        self._close()

    def abandon(self) -> None:
        """The model failed or the client left: all goes back to how it was, but for the player's line."""
        with self._standing() as exchange:
            if exchange and Exchange.objects.filter(bond=self.bond, attempt=self._id).exists():
                revert(self.bond, self._undo)
                self._update(attempt=None)
                if self._displaced:
                    self._post(self._displaced)
                    self._update(undo=revert(self.bond, self._redo), reply=digest(self._displaced.text))
        self._close()

    def _answer(self, move: Move, last: Exchange | None, line: Turn | None, reply: Turn | None) -> None:
        history, here = self.history, self.history.position
        line_id, follows = self.request.turn_id, bool(last and here.earlier_line == last.line)
        if last and move is Move.NEW:
            if follows and reply and last.reply:
                self._mend_reply(last, reply)
        elif last:
            follows, redo = last.follows, revert(self.bond, last.undo)
            if gone := [turn for turn in (reply, line if move is Move.EDIT else None) if turn]:
                take_back(self.bond, gone)
            if move is Move.AGAIN:
                line_id = last.line_id
                if reply and line and here.line == last.line:
                    self._displaced, self._redo = _as_new(reply), redo
        line_id = line_id or self._fresh_id()

        self._post(self._new_turn(Speaker.PLAYER, history.line, line_id))
        (stored,) = self._turns(line_id)
        exchange = Exchange(
            bond=self.bond,
            line_id=line_id,
            reply_id=reply_id(line_id),
            at=stored.at if stored else timezone.now(),
            attempt=self._id,
            prefill=digest(history.begun),
            lines=len(history.lines),
            follows=follows,
            reshaped=self.bond.reshaped,
            **asdict(here),
        )
        exchange.save(force_insert=last is None)
        self.turn_ids = (exchange.line_id, exchange.reply_id)
        self._exchange = exchange if stored else None

    def _go_on(self, last: Exchange, line: Turn | None, reply: Turn | None) -> None:
        self.turn_ids = (last.line_id, last.reply_id)
        # After an erasure, the client's copy of the reply may hold what was erased.
        if line and last.reshaped == self.bond.reshaped:
            self._begun = self.history.begun or (reply.text if reply and self.history.asks_to_continue else "")
            if self._begun and self.history.tail and self.history.tail[-1].role != "assistant":
                self._begun += "\n"
            last.attempt = self._id
            last.save(update_fields=["attempt"])
            self._exchange = last

    def _mend_reply(self, last: Exchange, reply: Turn) -> None:
        """The history shows which reply the player went on from: it may be edited, another swipe, or deleted."""
        heard = self.history.heard[:MAX_TURN_LENGTH]
        if digest(heard) == last.reply or all(message.role != "assistant" for message in self.history.talk):
            return
        old, new = set(search_terms(reply.text)), set(search_terms(heard))
        if not heard or not (reply.text.startswith(heard) or len(old & new) >= TOUCH_UP * len(old | new)):
            revert(self.bond, last.undo)
        if heard and last.reshaped == self.bond.reshaped:
            self._post(replace(_as_new(reply), text=heard))
        else:
            take_back(self.bond, [reply])

    def _fresh_id(self) -> str:
        line_id = self.history.position.line_id
        # If that id is in use, the line was not erased, and this is another chat or another time round.
        return line_id if self.history.is_whole and not any(self._turns(line_id)) else f"chat-{uuid.uuid4().hex[:16]}"

    @contextmanager
    def _standing(self) -> Iterator[Exchange | None]:
        """Lock the bond. Gives None if something was erased meanwhile, or another request has taken over the line."""
        with ExitStack() as stack:
            try:
                if self._exchange:
                    stack.enter_context(locked(self.bond))
            except BondGoneError:
                self._exchange = None
            mine = self._exchange
            others = Exchange.objects.filter(bond=self.bond.pk, line_id__in=self.turn_ids).exclude(attempt=self._id)
            yield mine if mine and mine.reshaped == self.bond.reshaped and not others.exists() else None

    def _update(self, **fields: Any) -> None:
        Exchange.objects.filter(bond=self.bond, line_id=self.turn_ids[0]).update(**fields)

    def _close(self) -> None:
        if self._exchange:
            self._exchange = None
            read_soon(self.bond.pk)

    def _turns(self, *ids: str) -> list[Turn | None]:
        """Those that are stored with their words."""
        found = self.bond.turns.filter(external_id__in=ids).exclude(text="").defer("vector", "terms")
        by_id = {turn.external_id: turn for turn in found}
        return [by_id.get(name) for name in ids]

    def _new_turn(self, speaker: str, text: str, turn_id: str, **more: Any) -> NewTurn:
        request = self.request
        return NewTurn(speaker, text, turn_id, day=request.day, place=request.place, public=request.public, **more)

    def _post(self, turn: NewTurn) -> None:
        post_turns(self.bond, [turn], from_client=self._from_client)


def _check(line: str) -> None:
    if len(line) > MAX_TURN_LENGTH:
        raise ValidationError({"messages": f"The newest line is over the limit of {MAX_TURN_LENGTH:,} characters."})
    try:
        storable(line)
    except ValidationError as error:
        raise ValidationError({"messages": error}) from None


def _as_new(turn: Turn) -> NewTurn:
    return NewTurn(turn.speaker, turn.text, turn.external_id, turn.at, turn.session, turn.day, turn.place, turn.public)


def _continued(begun: str, more: str) -> str:
    gap = " " if begun[-1:].strip() and begun[-1].isascii() and more[:1].isascii() and more[:1].isalnum() else ""
    return (begun + gap + more).strip()
