"""The measurements of `benchmarks.features`, which sets Django up before it imports them."""

import json
import time
from collections.abc import Callable
from itertools import count
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from django.contrib import admin
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from benchmarks.conversations import Conversation
from benchmarks.filling import Filled
from benchmarks.scratch import Server
from memories.models import Bond

REPEATS = 5
# A palace is this much smaller than the bond.
MEMORIES_AN_ENTRY = 6


class Bench:
    def __init__(self, server: Server, chats: list[Conversation], size: int) -> None:
        self.server, self.filled = server, Filled(server, chats, size)
        self.talk = [turn for chat in chats for turn in chat.turns][:size]
        self.bond = Bond.objects.get(player__external_id=self.filled.player)
        self.browser = Client(headers={"Host": "127.0.0.1"})
        self.times: dict[str, float] = {}

    def run(self) -> dict[str, float]:
        for part in (self.palace, self.talking, self.tools, self.portal, self.admin, self.editing, self.commands):
            part()
        self.api("API: erase the player", "DELETE", f"/players/{self.filled.player}", repeats=1)
        return self.times

    def time(self, name: str, action: Callable[[], Any], repeats: int = REPEATS) -> None:
        times = []
        for _ in range(repeats):
            began = time.perf_counter()
            action()
            times.append((time.perf_counter() - began) * 1000)
        self.times[name] = median(times)

    def api(self, name: str, method: str, path: Any, body: Any = None, repeats: int = REPEATS) -> None:
        """The path and the body may be functions, for a new one each time."""
        self.time(name, lambda: self.server.call(method, *(x() if callable(x) else x for x in (path, body))), repeats)

    def page(self, name: str, path: str, form: dict[str, Any] | None = None) -> None:
        """Pages are timed in this process, which leaves out about a millisecond of HTTP."""

        def visit() -> None:
            reply = self.browser.get(path) if form is None else self.browser.post(path, form)
            if reply.status_code >= 400:
                raise RuntimeError(f"{path}: {reply.status_code}")

        self.time(name, visit)

    def palace(self) -> None:
        her = f"/characters/{self.filled.character}"
        entries = [
            {"content": f"I remember this, number {number}: {turn['text']}", "triggers": [f"token{number}"]}
            for number, turn in enumerate(self.talk[::MEMORIES_AN_ENTRY])
        ]
        self.api("import: a palace", "POST", f"{her}/palace/import", entries, repeats=1)
        self.api("import: the same again", "POST", f"{her}/palace/import", entries)
        self.api("export: a palace", "GET", f"{her}/palace/export")
        self.api("API: list the palace", "GET", f"{her}/palace")
        entry = self.server.call("GET", f"{her}/palace")["results"][0]["id"]
        edits = ({"content": f"I keep {number} bees."} for number in count())
        self.api("API: edit a palace entry", "PATCH", f"{her}/palace/{entry}", edits.__next__)
        self.api("API: recall after that edit", "POST", f"{self.filled.path}/recall", self.filled.question, repeats=1)
        self.api("API: save a character", "PUT", her, {"name": self.bond.character.name, "goals": ["keep bees"]})

    def talking(self) -> None:
        filled, bond = self.filled, self.filled.path
        self.api("job: first consolidation", "POST", f"{bond}/consolidate", {}, repeats=1)
        self.api("API: post a turn", "POST", f"{bond}/turns", lambda: filled.turns(1, wait=False))
        self.api("API: post a turn and wait", "POST", f"{bond}/turns", lambda: filled.turns(1), repeats=21)
        self.api("API: recall", "POST", f"{bond}/recall", filled.question, repeats=21)
        self.api("job: next consolidation", "POST", f"{bond}/consolidate", {}, repeats=1)
        self.api("job: dry run", "POST", f"{bond}/consolidate", {"dry_run": True})
        for route in (
            "memories",
            "memories?q=weekend",
            "memories?topic=health",
            "suggestions",
            "relationship",
            "relationship/changes",
            "preferences",
        ):
            self.api(f"API: get {route}", "GET", f"{bond}/{route}")
        self.api("API: token", "POST", f"{bond}/token")
        self.api("API: portal link", "POST", f"/players/{filled.player}/portal-link")
        for route in ("export", "export.html"):
            self.api(f"export: a player's {route}", "GET", f"/players/{filled.player}/{route}")

    def tools(self) -> None:
        calls: dict[str, Callable[[int], dict[str, Any]]] = {
            "memory_commit": lambda n: {"triplets": [{"subject": f"score {n}", "relation": "is", "object": str(n)}]},
            "task_create": lambda n: {"task_id": f"game {n}", "description": "dice"},
            "task_link_info": lambda n: {"task_id": f"game {n}", "info_node_names": [f"score {n}"]},
            "task_set_state": lambda n: {"task_id": f"game {n}", "state": "active"},
            "memory_recall": lambda n: {"query_intent": next(self.filled.questions), "depth": 2},
            "task_delete": lambda n: {"task_id": f"game {n}"},
        }
        for name, arguments in calls.items():
            self.api(f"tool: {name}", "POST", f"{self.filled.path}/tools/{name}", map(arguments, count()).__next__)

    def portal(self) -> None:
        self.browser.post(urlsplit(self.server.call("POST", f"/players/{self.filled.player}/portal-link")["url"]).path)
        for name in ("shelf", "account", "clear-all"):
            self.page(f"portal: {name}", reverse(f"portal:{name}"))
        album = reverse("portal:moments", args=[self.bond.uid])
        memory = self.bond.memories.order_by("-id")[20].uid
        for name in ("", "facts", "together", "records/lines", "settings", f"memories/{memory}"):
            self.page(f"portal: {name.partition('/')[0] or 'moments'}", album + name)
        self.page("portal: search", album, {"q": "weekend"})
        self.page("portal: what would be erased", f"{album}erase", {"memories": memory})
        self.page("portal: what matches a topic", f"{album}settings/block", {"topic": "health"})
        self.browser.post(f"{album}settings/unblock", {"topic": "health"})

    def admin(self) -> None:
        self.browser.force_login(User.objects.get_or_create(username="bench", is_staff=True, is_superuser=True)[0])
        self.page("admin: dashboard", reverse("admin:index"))
        for model in admin.site._registry:
            if model._meta.app_label in ("characters", "memories"):
                route = f"admin:{model._meta.app_label}_{model._meta.model_name}"
                self.page(f"admin: {model._meta.model_name} list", reverse(f"{route}_changelist"))
        for row in (self.bond, self.bond.character, self.bond.character.game):
            route = f"admin:{row._meta.app_label}_{row._meta.model_name}_change"
            self.page(f"admin: one {row._meta.model_name}", reverse(route, args=[row.pk]))

    def editing(self) -> None:
        bond = self.filled.path
        uids = iter(
            self.bond.memories.filter(form="single", status="active").order_by("?").values_list("uid", flat=True)
        )

        def another() -> str:
            return f"{bond}/memories/{next(uids)}"

        self.api("API: add a memory", "POST", f"{bond}/memories", {"kind": "fact", "text": "The player keeps bees."})
        self.api("API: star", "PATCH", another, {"starred": True})
        self.api("API: correct", "PATCH", another, {"text": "The player went sailing."})
        self.api("API: erase a memory", "DELETE", another)
        self.api("API: recall after an erase", "POST", f"{bond}/recall", self.filled.question, repeats=1)
        turns = iter(self.server.call("POST", f"{bond}/turns", self.filled.turns(REPEATS))["ids"])
        self.api("API: take a turn back", "DELETE", lambda: f"{bond}/turns/{next(turns)}")
        self.api("API: block a topic", "PATCH", f"{bond}/preferences", {"blocked_topics": ["money"]})
        self.api(
            "API: post a turn, with a topic blocked", "POST", f"{bond}/turns", lambda: self.filled.turns(1, wait=False)
        )

    def commands(self) -> None:
        install = self.server.install
        log = install.home.with_name("chat.jsonl")
        lines = ({"is_user": t["speaker"] == "player", "mes": t["text"], "send_date": t["at"]} for t in self.talk)
        log.write_text("\n".join(map(json.dumps, lines)))
        commands: dict[str, list[object]] = {
            "jide help": ["help"],
            "jide key": ["key", "another"],
            "jide import_chat": ["import_chat", self.bond.character.game.name, self.filled.character, "mover", log],
            "jide backup": ["backup"],
        }
        for name, arguments in commands.items():
            self.time(f"command: {name}", lambda: install.run(*arguments).check_returncode(), repeats=1)  # noqa: B023
