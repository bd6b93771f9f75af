"""Doing, before the first request, everything that is slow the first time."""

import time
import uuid
from contextlib import suppress
from importlib import import_module

from django.conf import settings
from django.db import connection, transaction
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.middleware.locale import LocaleMiddleware
from django.test import RequestFactory
from django.urls import resolve, reverse
from django.utils import translation

from characters.editing import add_entry, save_character
from characters.keys import KEY_PREFIX, create_key
from characters.models import Game
from config.celery import app
from config.services.process import limit_heaps, settle_memory
from config.vectors import require_same_model
from language.embedder import default_embedder, get_embedder
from language.judge import SHIPPED
from language.llm import get_llm
from language.terms import content_words
from memories.bonds import BondGoneError, find_bond, load_bond, locked
from memories.models import Bond
from memories.recall import recall
from memories.remember.reading import read_turns
from memories.remember.writer import write
from memories.turns import NewTurn, post_turns

LINES = {"zh": "我昨天搬到了海边。你呢？", "en": "I moved to the coast yesterday and I love it. Do you?"}
CALLS_TO_PLAN = 8
LATEST_BONDS = 20
LOADING_SECONDS = 0.5


def preload() -> None:
    """What children can share. It must start no thread, since none survives a fork."""
    limit_heaps()
    import_module("ctranslate2")
    default_embedder()
    get_embedder()
    SHIPPED.prepare()
    for line in LINES.values():
        content_words(line)
    if llm := get_llm():
        _ = llm.client.chat.completions  # the client library imports its parts on first use
    app.loader.import_default_modules()
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            reverse("admin:index")
    settle_memory()


def warm() -> None:
    """What each process must do for itself."""
    require_same_model()
    _rehearse()
    # The rehearsal's rollback has dropped its prepared plans. These calls are refused, but plan the query for a key.
    for _ in range(CALLS_TO_PLAN):
        _call_recall(KEY_PREFIX, "en")
    connection.close()
    settle_memory()


def load_bonds_in_play() -> None:
    """Those who were playing when Jide stopped are the first to come back."""
    until = time.monotonic() + LOADING_SECONDS
    last_change = Coalesce("changed_at", "consolidated_at").desc(nulls_last=True)
    for key in Bond.objects.order_by(last_change).values_list("pk", flat=True)[:LATEST_BONDS]:
        if time.monotonic() > until:
            break
        with suppress(BondGoneError):
            bond = load_bond(key)
            recall(bond, LINES[bond.character.language])
    connection.close()


@transaction.atomic
def _rehearse() -> None:
    game = Game.objects.create(name=uuid.uuid4().hex)
    key = create_key(game)
    for language, text in LINES.items():
        add_entry(save_character(game, language, name="Jide", language=language), content=text)
        bond = post_turns(find_bond(game, language, "player"), [NewTurn("player", text)])
        with locked(bond):
            write(bond, read_turns(bond, list(bond.turns.all()), use_llm=False))
        _call_recall(key, language)
    transaction.set_rollback(True)


def _call_recall(key: str, language: str) -> None:
    path, headers = f"/api/v1/characters/{language}/players/player/recall", {"Authorization": f"Bearer {key}"}
    LocaleMiddleware(_answer)(
        RequestFactory().post(path, {"text": LINES[language]}, "application/json", headers=headers)
    )


def _answer(request: HttpRequest) -> HttpResponse:
    route = resolve(request.path_info)
    response: HttpResponse = route.func(request, **route.kwargs).render()
    return response
