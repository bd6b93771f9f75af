"""A player in the portal, with no scripts: pages, forms and the CSRF check as a browser meets them."""

import re
from collections import defaultdict
from html import unescape
from urllib.parse import urlsplit

from django.test import Client
from django.utils.html import strip_tags

from memories.bonds import saved


def link_for(play):
    return urlsplit(play.api.call("POST", f"/players/{play.player}/portal-link")["url"]).path


def text_of(response):
    return " ".join(unescape(strip_tags(response.content.decode())).split())


def write(play, text, kind="event", **fields):
    """A memory with exactly this wording, whatever the reader would make of it."""
    return play.call("POST", "/memories", {"kind": kind, "text": text, **fields})["id"]


def start_darts(play):
    play.tool("memory_commit", triplets=[{"subject": "darts score", "relation": "is", "object": "three-nil"}])
    play.tool("task_create", task_id="darts", description="A round at the dartboard", info_nodes=["darts score"])


def contradict(play):
    """A corrected fact, and a later line that says otherwise. Returns the ids of the fact and the suggestion."""
    (fact,) = play.from_turn(play.say("I live in Porto."))
    play.call("PATCH", f"/memories/{fact['id']}", {"text": "The player lives in Braga."})
    play.today += 3
    play.say("I live in Faro now.")
    (suggestion,) = play.call("GET", "/suggestions")["results"]
    return fact["id"], suggestion["id"]


class Visitor:
    """Paths that do not start with a slash are inside the album of the play that they signed in from."""

    def __init__(self, play=None, **headers):
        self.client, self.play = Client(enforce_csrf_checks=True, headers=headers), play
        if play:
            self.enter(link_for(play))

    def enter(self, link):
        self.get(link)
        return self.post(link)

    def address(self, path):
        return path if path.startswith("/") else f"/portal/albums/{saved(self.play.bond).uid}/{path}"

    def get(self, path="", **options):
        return self.client.get(self.address(path), **options)

    def read(self, path=""):
        response = self.get(path)
        assert response.status_code == 200
        return text_of(response)

    def post(self, path, *, headers=None, **fields):
        token = {"csrfmiddlewaretoken": self.client.cookies["csrftoken"].value}
        return self.client.post(self.address(path), token | fields, headers=headers, follow=True)

    def confirm(self, question):
        """Submit the question's form as it stands."""
        form, fields = question.content.decode().partition('class="question"')[2], defaultdict(list)
        for name, value in re.findall(r'<input type="\w+" name="(\w+)" value="([^"]*)"', form):
            fields[name].append(value)
        return self.post("erase", **fields)
