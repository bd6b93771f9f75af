"""A walk over every portal, API and admin route, as each kind of stranger."""

import json
from copy import deepcopy

import pytest
from django.contrib.auth.models import Permission, User
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import path

from memories.erase import ledger
from portal.pages import HEADERS
from tests.portal.visitor import Visitor, write
from tests.proofs.contents import contents
from tests.proofs.routes import CANARY, furnish, routes

# All that answers without credentials.
PUBLIC = {
    "",
    "admin/login/",
    "admin/logout/",
    "api/v1/docs",
    "api/v1/schema",
    "i18n/setlang/",
    "portal/goodbye",
    "portal/language",
    "portal/sign-out",
}
# Enough for most routes to act, were they to let the caller in.
FIELDS = {
    "text": "Mine now.",
    "kind": "fact",
    "name": "Mine",
    "on": "1",
    "depth": "deep",
    "topic": "taxes",
    "post": "yes",
}


@pytest.fixture
def owned(english, monkeypatch):
    """The owner's routes, and their rows as they must stay."""
    monkeypatch.setattr(ledger.os, "fsync", lambda file: None)
    values = furnish(english)
    rows = contents("characters", "memories")
    del rows["memories.Tally"]
    return values, rows


def in_every_role(play, staff):
    """One browser with a portal session, a key or token, and perhaps a staff login that has every right in its game."""
    write(play, "The player is someone else.")
    client = Client(
        headers={"Authorization": f"Bearer {play.api.key if staff else play.call('POST', '/token')['token']}"}
    )
    client.cookies = Visitor(play).client.cookies
    if staff:
        user = User.objects.create_user(f"staff of {play.api.game.pk}", is_staff=True)
        user.games.add(play.api.game)
        user.user_permissions.set(Permission.objects.filter(content_type__app_label__in=["characters", "memories"]))
        client.force_login(user)
    return client


def replies(client, route, fields=FIELDS, then=lambda: None):
    """Call the route with each method. `then` runs after any that wrote, before the write is undone."""
    for method in route.methods:
        cookies = deepcopy(client.cookies)
        with transaction.atomic(), CaptureQueriesContext(connection) as queries:
            if route.pattern.startswith("api/"):
                reply = client.generic(method, route.path, json.dumps(fields), "application/json")
            else:
                reply = client.post(route.path, fields) if method == "POST" else client.get(route.path)
            if any(query["sql"].lstrip().upper().startswith(("INSERT", "UPDATE", "DELETE")) for query in queries):
                then()
            transaction.set_rollback(True)
        client.cookies = cookies
        yield method, reply


def is_refusal(reply):
    # The admin sends those that it turns away to its login or its front page.
    bounced = reply.status_code == 302 and reply.url.partition("?")[0] in ("/admin/login/", "/admin/")
    return bounced or reply.status_code in (400, 401, 403, 404, 405, 410)


@pytest.mark.parametrize("stranger", ["nobody", "another player", "another game"])
def test_no_route_lets_a_stranger_see_or_change_anything(english, rival, owned, stranger):
    values, rows = owned
    walk = list(routes(values))
    client = Client()
    if stranger == "another player":
        play = english.api.play("wren", "p2")
    elif stranger == "another game":
        # The same ids as the owner's, so that only the game tells them apart.
        rival.character("wren", name="Wren")
        play = rival.play("wren", "p1")
    if stranger != "nobody":
        client = in_every_role(play, staff=stranger == "another game")
        # The owner's rows, asked for by way of the stranger's own bond.
        own = routes(values | {"bond": play.bond.uid, "player": play.player})
        walk += [route for route in own if "<uuid:uid>" in route.pattern or "<int:conflict>" in route.pattern]

    def nothing_changed():
        now = contents("characters", "memories")
        assert [name for name in rows if any(row not in now[name] for row in rows[name])] == [], route.pattern
        assert english.api.game.keys.count() == 1 and english.bond.revision == revision

    revision = english.bond.revision
    for route in walk:
        forbidden = route.names_a_row or (stranger == "nobody" and route.pattern not in PUBLIC)
        forbidden |= stranger == "another player" and (
            "<str:player>" in route.pattern or route.pattern.startswith("admin/")
        )
        for method, reply in replies(client, route, then=nothing_changed):
            # A player of the same game knows its name and its characters.
            secret = f"sailed to {CANARY}" if stranger == "another player" else CANARY
            assert secret.encode() not in reply.getvalue(), (method, route.pattern)
            # Django's own redirect from an object's bare address to its change page.
            passed_on = route.pattern.endswith("<path:object_id>/") and reply.status_code == 302
            allowed = route.pattern in PUBLIC or passed_on or not forbidden
            assert allowed or is_refusal(reply), (method, route.pattern, reply.status_code)


def test_the_walks_addresses_are_real_for_their_owner(english, owned):
    client = in_every_role(english, staff=True)
    for route in routes(owned[0]):
        if route.names_a_row and not route.pattern.startswith(("admin/auth", "admin/django", "admin/r/")):
            assert any(reply.status_code not in (404, 405) for _, reply in replies(client, route)), route.pattern


def test_rows_of_another_player_cannot_be_picked_for_erasing(english, owned):
    bond, other = english.bond, english.api.play("wren", "p2")
    visitor = Visitor(other)
    for name in ("memories", "excerpts", "turns", "triples", "tasks"):
        key = getattr(bond, name).values_list("uid" if name == "memories" else "pk", flat=True).first()
        assert visitor.post("erase", confirmed=1, **{name: key}).status_code == 404
    assert other.call("POST", "/erase", {"ids": [owned[0]["uid"]]})["memories"] == []


def test_every_page_checks_csrf_and_the_portals_are_locked_down(english, owned):
    client = Client(enforce_csrf_checks=True)
    client.cookies = in_every_role(english, staff=True).cookies
    for route in routes(owned[0]):
        if route.pattern.startswith("portal/"):
            for _, reply in replies(client, route):
                assert HEADERS.items() <= reply.headers.items(), route.pattern
        if route.pattern.startswith(("portal/", "admin/")) and not route.pattern.endswith("<path:object_id>/"):
            assert client.post(route.path, FIELDS).status_code == 403, route.pattern
    assert "'unsafe" not in HEADERS["Content-Security-Policy"] and HEADERS["Cache-Control"] == "no-store"


urlpatterns = [path("api/v1/ships/<int:ship>", lambda request, ship: None)]


@pytest.mark.urls(__name__)
def test_the_walk_fails_on_a_route_that_it_has_no_case_for():
    with pytest.raises(AssertionError, match="No case for <ship>"):
        list(routes({}))
