import pytest

from tests.chat.talk import Chat


@pytest.fixture
def model(llm, monkeypatch):
    """The scripted model, for chat alone: the built-in reader does the remembering."""
    monkeypatch.setattr("memories.remember.reading.get_llm", lambda: None)
    return llm


@pytest.fixture(autouse=True)
def commit_at_once(monkeypatch):
    """A test's transaction never commits, and chat leaves reading and counting until after a commit."""
    monkeypatch.setattr("django.db.transaction.on_commit", lambda work, **options: work())


@pytest.fixture
def wren(english, model):
    return Chat(english, model)


@pytest.fixture
def qinghe(chinese, model):
    return Chat(chinese, model)
