"""Doing, before the first request, everything that is slow the first time."""

import uuid
from importlib import import_module

from django.conf import settings
from django.db import connection, transaction
from django.urls import reverse
from django.utils import translation

from characters.editing import add_entry, save_character
from characters.models import Game
from config.celery import app
from config.services.process import limit_arenas, settle_memory
from config.vectors import require_same_model
from language.embedder import default_embedder, get_embedder
from language.judge import SHIPPED
from language.llm import get_llm
from language.terms import content_words
from memories.bonds import find_bond, locked
from memories.recall import recall
from memories.remember.reading import read_turns
from memories.remember.writer import write
from memories.turns import NewTurn, post_turns

LINES = {"zh": "我昨天搬到了海边。你呢？", "en": "I moved to the coast yesterday and I love it. Do you?"}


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


@transaction.atomic
def _rehearse() -> None:
    game = Game.objects.create(name=uuid.uuid4().hex)
    for language, text in LINES.items():
        add_entry(save_character(game, language, name="Jide", language=language), content=text)
        bond = post_turns(find_bond(game, language, "player"), [NewTurn("player", text)])
        with locked(bond):
            write(bond, read_turns(bond, list(bond.turns.all()), use_llm=False))
        recall(bond, text)
    transaction.set_rollback(True)
