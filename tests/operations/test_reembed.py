import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from django.core.management import call_command

from characters.models import PalaceEntry
from config.errors import SetupError
from config.vectors import SAMPLE, require_same_model, require_same_name
from language import embedder
from language.embedder import DEFAULT_MODEL, EmbedderError, default_embedder, get_embedder
from memories.models import Excerpt, Triple, Turn
from tests.play import holding

SIZE = 192


class Endpoint(BaseHTTPRequestHandler):
    """A model of another size: a slice of the default one. It fails on the words in `refuses`."""

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.server.asked += texts
        refused = any(word in text for word in self.server.refuses for text in texts)
        vectors = default_embedder().encode(texts)[:, self.server.part].tolist()
        data = [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]
        self.send_response(400 if refused else 200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"error": texts} if refused else {"data": data[::-1]}).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def endpoint(monkeypatch):
    monkeypatch.setattr(embedder, "_loaded", {DEFAULT_MODEL: default_embedder()})
    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.asked, server.refuses, server.part = [], [], slice(SIZE)
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        monkeypatch.setenv("JIDE_EMBEDDER_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("JIDE_EMBEDDER", DEFAULT_MODEL)
        yield server
        server.shutdown()


@pytest.fixture
def story(endpoint, english):
    require_same_model()
    english.api.call("POST", "/characters/wren/palace", {"content": "I am afraid of deep water.", "triggers": ["swim"]})
    english.say("I am allergic to shellfish.")
    english.say("My dog is called Biscuit.")
    english.tool("memory_commit", triplets=[{"subject": "riddle", "relation": "answer", "object": "an echo"}])
    english.recall("Anything?")
    return english


def rows():
    models = (PalaceEntry, Turn, Excerpt, Triple)
    return [row for model in models for row in model.objects.exclude(vector=None).order_by("pk")]


def spaces():
    return {(row.embedder, len(row.vector)) for row in rows()}


def vectors():
    return np.array([row.vector for row in rows()])


def test_moving_to_a_model_of_another_size_loses_nothing(story):
    before = story.memories()
    cleared = Turn.objects.filter(pk=Turn.objects.first().pk)
    cleared.update(vector=None, text="")

    call_command("reembed", "half")

    require_same_model()
    assert spaces() == {("half", SIZE)}
    assert cleared.get().vector is None
    assert story.memories() == before
    assert holding("Biscuit", story.recall("What is the name of my pet?")["memories"][:1])
    assert holding("deep water", story.recall("Shall we go for a swim?")["palace"], "content")


def test_moving_there_and_back_gives_the_vectors_that_the_pipeline_made(story):
    before = vectors()

    call_command("reembed", "half")
    call_command("reembed", DEFAULT_MODEL)

    assert (before * vectors()).sum(axis=1).min() > 0.99


def test_an_interrupted_move_blocks_a_start_and_carries_on_where_it_stopped(story, endpoint, monkeypatch):
    monkeypatch.setattr("config.vectors.BATCH", 1)
    endpoint.refuses = ["Biscuit"]
    with pytest.raises(EmbedderError) as failure:
        call_command("reembed", "half")
    assert "Biscuit" not in str(failure.value)
    with pytest.raises(SetupError, match="unfinished"):
        require_same_name()
    endpoint.refuses, endpoint.asked = [], []
    left = [row.embedded_text() for row in rows() if row.embedder != "half"]
    assert 0 < len(left) < len(rows())

    call_command("reembed")

    assert spaces() == {("half", SIZE)}
    assert sorted(text for text in endpoint.asked if text != SAMPLE) == sorted(left)


def test_starting_with_another_model_is_refused_once_there_are_vectors(story, monkeypatch):
    monkeypatch.setenv("JIDE_EMBEDDER", "half")

    with pytest.raises(SetupError, match=f"made by {DEFAULT_MODEL}, not half"):
        require_same_name()


def test_another_model_under_the_same_name_is_refused_too(story, endpoint):
    call_command("reembed", "half")
    endpoint.part = slice(SIZE, None)

    with pytest.raises(SetupError, match="no longer the model"):
        require_same_model()


def test_an_install_with_no_vectors_takes_any_model(db, endpoint, monkeypatch):
    require_same_model()
    monkeypatch.setenv("JIDE_EMBEDDER", "half")

    require_same_model()

    assert get_embedder().embed(["海边" * 3000, ""]).shape == (2, SIZE)
    assert max(len(text.encode()) for text in endpoint.asked) <= 1200
