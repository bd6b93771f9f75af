"""Playing a story through the public API."""

import json
import uuid
from datetime import datetime, timedelta

from django.db import connection
from django.test import Client

from characters.keys import create_key
from memories.bonds import find_bond

# A Monday.
FIRST_DAY = datetime(2026, 4, 6, 12)


def on_day(number):
    return (FIRST_DAY + timedelta(days=number)).isoformat()


def holding(word, items, field="text"):
    return [item for item in items if word.lower() in item[field].lower()]


def tables_holding(text):
    """Every table in which this text occurs."""
    with connection.cursor() as cursor:
        cursor.execute(
            "select format('%I.%I', schemaname, tablename) from pg_tables"
            " where schemaname not in ('pg_catalog', 'information_schema')"
        )
        tables = [name for (name,) in cursor.fetchall()]
        cursor.execute(
            " union ".join(f"select '{name}' from {name} t where strpos(t::text, %(text)s) > 0" for name in tables),
            {"text": text},
        )
        return sorted(name for (name,) in cursor.fetchall())


class Api:
    def __init__(self, game, key=None):
        self.game, self.key = game, key or create_key(game)
        self.client = Client(headers={"Authorization": f"Bearer {self.key}"})

    def send(self, method, path, body=None):
        data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        return self.client.generic(method, f"/api/v1{path}", data, "application/json")

    def call(self, method, path, body=None):
        """The reply's JSON, from a call that must succeed."""
        reply = self.send(method, path, body)
        assert reply.status_code < 300, (method, path, reply.status_code, reply.content.decode())
        return reply.json() if reply.content else None

    def character(self, character, **fields):
        return self.call("PUT", f"/characters/{character}", fields)

    def play(self, character, player):
        return Play(self, character, player)


class Play:
    """One bond. Lines are said on `today`, counted from the first day."""

    def __init__(self, api, character, player):
        self.api, self.character, self.player = api, character, player
        self.path = f"/characters/{character}/players/{player}"
        self.today = 0

    @property
    def bond(self):
        return find_bond(self.api.game, self.character, self.player)

    def send(self, method, path, body=None):
        return self.api.send(method, self.path + path, body)

    def call(self, method, path, body=None):
        return self.api.call(method, self.path + path, body)

    def post(self, turns, wait=True):
        return self.call("POST", "/turns", {"turns": turns, "wait": wait})["ids"]

    def say(self, text, speaker="player", **fields):
        """Post one turn, and return its id."""
        turn = {"id": uuid.uuid4().hex[:12], "speaker": speaker, "text": text, "at": on_day(self.today)}
        return self.post([turn | fields])[0]

    def pass_days(self, days):
        """Play for this many days with nothing but greetings, then consolidate."""
        self.post([{"speaker": "player", "text": "hi", "at": on_day(self.today + n + 1)} for n in range(days)])
        self.today += days
        self.consolidate()

    def consolidate(self, **body):
        return self.call("POST", "/consolidate", body)

    def recall(self, text, **fields):
        return self.call("POST", "/recall", {"text": text, "at": on_day(self.today), **fields})

    def memories(self, **wanted):
        listed = self.call("GET", "/memories?limit=500")["results"]
        return [memory for memory in listed if all(memory[name] == value for name, value in wanted.items())]

    def facts(self, status="active"):
        return self.memories(kind="fact", about="player", status=status)

    def from_turn(self, turn):
        return [memory for memory in self.memories() if turn in memory["sources"]]

    def relationship(self):
        return self.call("GET", "/relationship")

    def tool(self, name, **arguments):
        return self.call("POST", f"/tools/{name}", arguments)
