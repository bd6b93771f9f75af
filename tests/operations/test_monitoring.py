import json
import logging

import pytest
from django.db import OperationalError

from config.logs import WordlessFormatter
from memories.models import Tally
from memories.turns import NewTurn, post_turns

WORDS = "my " + "secret diary"


@pytest.fixture
def log(caplog):
    caplog.set_level("INFO", "config")
    caplog.handler.setFormatter(WordlessFormatter())
    return caplog


def test_metrics_are_hidden_without_the_token(client, settings, api):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.JIDE_METRICS_TOKEN = "let-me-in"
    assert client.get("/metrics").status_code == 404
    assert api.client.get("/metrics").status_code == 404


def test_metrics_show_requests_the_backlog_and_the_tallies(client, settings, english):
    settings.JIDE_METRICS_TOKEN = "let-me-in"
    english.recall("Hello")
    post_turns(english.bond, [NewTurn("player", "I keep bees.")])
    for day, count in (("2026-04-06", 2), ("2026-04-07", 3)):
        Tally.objects.create(game=english.api.game, date=day, measure="merged", count=count)

    text = client.get("/metrics", headers={"Authorization": "Bearer let-me-in"}).text

    assert "jide_unread_turns 1.0" in text
    assert 'jide_tally_total{game="Lantern Ferry",measure="merged"} 5.0' in text
    assert 'jide_request_seconds_count{method="POST",route="api/v1/characters/<str:character>' in text


def test_a_crash_is_logged_with_its_place_but_not_its_message_or_address(log, monkeypatch, english):
    def crash(*args, **kwargs):
        raise ValueError(WORDS) from KeyError(WORDS)

    monkeypatch.setattr("memories.api.recall.recall", crash)
    english.api.client.raise_request_exception = False

    reply = english.api.send("POST", f"/characters/wren/players/{WORDS}/recall?q={WORDS}", {"text": WORDS})

    failure, request = map(json.loads, log.text.splitlines()[-2:])
    assert reply.status_code == request["status"] == 500
    assert [error["type"] for error in failure["errors"]] == ["builtins.ValueError", "builtins.KeyError"]
    assert failure["errors"][0]["stack"][-1].endswith(" crash")
    assert "diary" not in log.text


@pytest.mark.parametrize(
    ("logger", "message"),
    [
        ("celery.app.trace", ("Task %(name)s raised %(exc)s", {"name": "read_turns", "exc": WORDS})),
        ("django.request", ("%s: %s", "Not Found", WORDS)),
        ("django.security.SuspiciousOperation", (WORDS,)),
        ("memories.remember", ("Failed: %s", ValueError(WORDS))),
        ("memories.remember", (ValueError(WORDS),)),
    ],
)
def test_no_logger_passes_words_on(log, logger, message):
    logging.getLogger(logger).error(*message)

    assert json.loads(log.text)["logger"] == logger
    assert "diary" not in log.text


def test_a_database_outage_asks_the_game_to_try_again(monkeypatch, english):
    def outage(*args, **kwargs):
        raise OperationalError

    monkeypatch.setattr("memories.api.recall.recall", outage)

    reply = english.send("POST", "/recall", {"text": "Hello"})

    assert (reply.status_code, reply["Retry-After"]) == (503, "1")


def test_an_oversized_body_is_refused_unread(client):
    assert client.generic("POST", "/admin/login/", b"x", CONTENT_LENGTH=str(33 * 2**20)).status_code == 413
