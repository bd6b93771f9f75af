from pathlib import Path

import pytest
from django.contrib.auth.models import Group, User
from django.test import Client

from characters.models import Character
from characters.roles import install_roles

DATA = Path(__file__).parent / "data"


class Palace:
    """One character's palace, through the API."""

    def __init__(self, api, character):
        self.api, self.path = api, f"/characters/{character}/palace"
        self.play = api.play(character, "p1")

    @property
    def character(self):
        return Character.objects.get(game=self.api.game, external_id=self.play.character)

    def load(self, file, query=""):
        return self.api.call("POST", f"{self.path}/import{query}", file.encode() if isinstance(file, str) else file)

    def refusal(self, file):
        reply = self.api.send("POST", f"{self.path}/import", file.encode() if isinstance(file, str) else file)
        assert reply.status_code == 400, reply.content
        return " ".join(reply.json()["file"])

    def add(self, content, **fields):
        return self.api.call("POST", self.path, {"content": content, **fields})

    def entries(self):
        return self.api.call("GET", f"{self.path}?limit=500")["results"]

    def exported(self, extension="json"):
        return self.api.send("GET", f"{self.path}/export?format={extension}").content

    def woken(self, line, **fields):
        return [entry["content"] for entry in self.play.recall(line, **fields)["palace"]]

    def page(self, name="change"):
        return f"/admin/characters/character/{self.character.pk}/{name}/"


@pytest.fixture
def palace(api):
    """Of a character who does not exist yet."""
    return Palace(api, "newcomer")


@pytest.fixture
def odile(api):
    api.character("odile", name="Odile", language="en")
    return Palace(api, "odile")


@pytest.fixture
def qiubai(api):
    api.character("qiubai", name="闻秋白", language="zh")
    return Palace(api, "qiubai")


def staff(role, game, name="someone"):
    install_roles()
    user = User.objects.create_user(name, password="a long password", is_staff=True)
    user.groups.add(Group.objects.get(name=role))
    user.games.add(game)
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def designer(api):
    return staff("Designer", api.game, "designer")
