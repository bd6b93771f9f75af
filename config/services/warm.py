"""Doing, before the first request, everything that is slow the first time."""

import time
import uuid
from importlib import import_module

from django.conf import settings
from django.db import connection, transaction
from django.test import RequestFactory
from django.urls import resolve, reverse
from django.utils import translation

from characters.editing import add_entry, save_character
from characters.keys import create_key
from characters.models import Game
from characters.palace import persona_text
from config.celery import app
from config.services.process import limit_arenas, settle_memory
from config.vectors import require_same_model
from language.embedder import default_embedder, get_embedder
from language.judge import SHIPPED
from language.llm import get_llm
from language.terms import content_words
from memories.bonds import find_bond, locked, reshape
from memories.models import Bond, Turn
from memories.recall.index import index_of
from memories.remember.reading import read_turns
from memories.remember.writer import write
from memories.turns import NewTurn, post_turns

LINES = {"zh": "我昨天搬到了海边。你呢？", "en": "I moved to the coast yesterday and I love it. Do you?"}
# Enough for PostgreSQL to settle on a plan for each query.
REHEARSALS = 5
LATEST_TURNS = 1000
LOADING_SECONDS = 0.5


def preload() -> None:
    """What children can share. It must start no thread, since none survives a fork."""
    limit_arenas()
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
    connection.close()
    settle_memory()


def load_bonds_in_play() -> None:
    """Those who were playing when Jide stopped are the first to come back."""
    until = time.monotonic() + LOADING_SECONDS
    latest = Turn.objects.order_by("-id").values_list("bond", flat=True)[:LATEST_TURNS]
    for bond in Bond.objects.filter(pk__in=set(latest)).select_related("character"):
        if time.monotonic() > until:
            break
        index_of(bond).prepare()
        persona_text(bond.character)
    connection.close()


@transaction.atomic
def _rehearse() -> None:
    game = Game.objects.create(name=uuid.uuid4().hex)
    key = f"Bearer {create_key(game)}"
    for language, text in LINES.items():
        add_entry(save_character(game, language, name="Jide", language=language), content=text)
        bond = post_turns(find_bond(game, language, "player"), [NewTurn("player", text)])
        with locked(bond):
            write(bond, read_turns(bond, list(bond.turns.all()), use_llm=False))
        path = f"/api/v1/characters/{language}/players/player/recall"
        for _ in range(REHEARSALS):
            request = RequestFactory().post(path, {"text": text}, "application/json", headers={"Authorization": key})
            route = resolve(path)
            route.func(request, **route.kwargs).render()
            with locked(bond):
                reshape(bond)
    transaction.set_rollback(True)
