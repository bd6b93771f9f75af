from datetime import timedelta

import pytest
from django.core.cache import cache
from django.utils import timezone
from drf_spectacular.drainage import GENERATOR_STATS

from characters.keys import revoke_key
from characters.models import ApiKey
from memories.api import tokens
from memories.models import Bond, Player
from tests.play import Api, tables_holding


@pytest.fixture
def client_side(api, english):
    return Api(api.game, english.call("POST", "/token")["token"])


def test_a_key_is_stored_only_as_a_hash_and_can_be_revoked(api, english):
    assert tables_holding(api.key) == [] and english.send("GET", "/memories").status_code == 200
    revoke_key(ApiKey.objects.get())
    assert english.send("GET", "/memories").status_code == 401


def test_another_games_character_looks_like_a_missing_one(rival, english):
    theirs, missing = (rival.play(name, "p1").send("GET", "/memories") for name in ("wren", "nobody"))
    assert (theirs.status_code, theirs.json()) == (404, missing.json())


def test_nothing_crosses_between_bonds(api, english, chinese):
    english.say("I hid the stolen ledger in the bell tower.")
    for other in (chinese, api.play("wren", "p2")):
        assert "bell tower" not in str(other.recall("Where is the ledger?"))


def test_reading_a_new_bond_gives_defaults_and_stores_nothing(english):
    assert english.call("GET", "/memories?q=x&topic=health") == {"results": [], "next": None}
    assert english.call("GET", "/preferences") == {"depth": "normal", "paused": False, "blocked_topics": []}
    assert english.relationship()["trust"] == 0 and english.recall("Who are you?")["memories"] == []
    assert english.call("GET", "/relationship/changes")["results"] == []
    assert not Bond.objects.exists() and not Player.objects.exists()


def test_a_token_opens_its_own_bonds_talk_and_nothing_else(client_side):
    own, other = client_side.play("wren", "p1"), client_side.play("wren", "p2")
    own.say("I mended a net today.")
    assert own.recall("What did I mend?")["memories"]
    assert other.send("POST", "/recall", {"text": "hi"}).status_code == 404
    assert own.send("GET", "/memories").status_code == own.send("POST", "/token").status_code == 401
    assert own.send("PATCH", "/relationship", {"affinity": 100}).status_code == 401


@pytest.mark.parametrize("end", ["expiry", "revocation", "erasure"])
def test_a_token_ends(client_side, english, monkeypatch, end):
    if end == "expiry":
        monkeypatch.setattr(tokens, "TOKEN_LIFE", timedelta(seconds=-1))
    elif end == "revocation":
        revoke_key(ApiKey.objects.get())
    else:
        english.call("DELETE", "")
        english.say("hello again")
    assert client_side.play("wren", "p1").send("POST", "/recall", {"text": "hi"}).status_code == 401


def test_ids_are_any_text_within_the_limit(api, english):
    api.play("wren", "玩家 №1 'x'").say("I mended a net today.")
    assert Player.objects.get().external_id == "玩家 №1 'x'"
    for bad in ("x" * 129, "a%00b"):
        reply = api.play("wren", bad).send("GET", "/memories")
        assert reply.status_code == 400 and "player" in reply.json()


def test_an_unknown_time_zone_is_refused(api):
    for zone in ("Mars/Olympus", "../etc", "Asia"):
        assert "timezone" in api.send("PUT", "/players/p1", {"timezone": zone}).json()
    assert not Player.objects.exists()


def test_a_flood_from_one_token_is_limited_and_the_key_is_not(settings, client_side, english):
    settings.JIDE_TOKEN_RATE = 2
    cache.clear()
    replies = [client_side.play("wren", "p1").send("POST", "/recall", {"text": "hi"}) for _ in range(6)]
    refused = [reply for reply in replies if reply.status_code == 429]
    assert replies[0].status_code == 200 and refused and int(refused[0]["Retry-After"]) <= 60
    assert english.recall("hi")["persona"]


def test_lists_come_in_pages(api, english):
    for number in range(3):
        english.call("POST", "/memories", {"kind": "event", "text": f"The player won race {number}."})
    first = english.call("GET", "/memories?limit=2")
    second = api.client.get(first["next"]).json()
    assert [m["text"][-2] for m in first["results"] + second["results"]] == ["0", "1", "2"] and not second["next"]
    assert "limit" in english.send("GET", "/memories?limit=501").json()


def test_the_schema_is_complete_and_its_page_is_local(client):
    GENERATOR_STATS.reset()
    schema = client.get("/api/v1/schema").json()
    assert "/api/v1/characters/{character}/players/{player}/recall" in schema["paths"] and not GENERATOR_STATS
    page = client.get("/api/v1/docs").content.decode()
    assert "/static/drf_spectacular_sidecar/" in page and "//" not in page.replace("<!DOCTYPE", "")


def test_a_revoked_key_recalls_nothing(api, english):
    english.say("I keep bees.")
    api.game.keys.update(revoked_at=timezone.now())
    assert api.send("POST", f"{english.path}/recall", {"text": "bees"}).status_code == 401
