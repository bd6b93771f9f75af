import pytest


@pytest.fixture
def at_once(monkeypatch):
    """A test never commits, so what waits for a commit is done straight away."""
    monkeypatch.setattr("django.db.transaction.on_commit", lambda work, **options: work())
