"""The cast of every story: a game with a Chinese and an English character, their player, and a rival game."""

import pytest

from characters.models import Game
from tests.play import Api
from tests.scripted_llm import llm  # noqa: F401


@pytest.fixture
def api(db):
    return Api(Game.objects.create(name="Lantern Ferry"))


@pytest.fixture
def rival(db):
    """Another game's key."""
    return Api(Game.objects.create(name="Rival"))


@pytest.fixture
def chinese(api):
    api.character("qinghe", name="青禾", language="zh", description="渡口茶棚的掌柜。", goals=["守住茶棚"])
    return api.play("qinghe", "p1")


@pytest.fixture
def english(api):
    api.character("wren", name="Wren", language="en", description="Keeper of the harbour light.")
    return api.play("wren", "p1")
