import os
import stat
import time
from io import StringIO
from pathlib import Path

import psycopg
import pytest
from django.core.management import call_command
from django.test import override_settings

from characters.models import Game
from config import backup, schema
from config.errors import SetupError
from config.postgres.connection import SERVICE_NAME, conninfo
from memories.erase import ledger
from tests.play import holding, tables_holding

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def own_home(settings, tmp_path):
    settings.JIDE_HOME = tmp_path / "home"


def back_up():
    call_command("backup", stdout=(output := StringIO()))
    return Path(output.getvalue().strip())


def test_a_restore_on_a_new_machine_brings_back_everything_but_what_was_erased_since(english, settings, tmp_path):
    english.say("I am allergic to shellfish.")
    turn = english.say("My brother is in prison in Leeds.", id="regret")
    file = back_up()
    for memory in english.from_turn(turn):
        english.call("DELETE", f"/memories/{memory['id']}")
    english.say("I have taken up the cello.")
    old_ledger, old_key = ledger.path(), settings.SECRET_KEY
    settings.JIDE_HOME, settings.SECRET_KEY = tmp_path / "new", "another key"

    call_command("restore", file, "--yes", "--ledger", old_ledger)

    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert holding("shellfish", english.recall("What am I allergic to?")["memories"])
    assert (settings.JIDE_HOME / "secret_key").read_text() == old_key
    english.say("My brother is in prison in Leeds.", id="regret")
    assert tables_holding("Leeds") == tables_holding("cello") == []
    schema.require_usable()


def test_a_restore_that_cannot_be_right_changes_nothing(api, settings, monkeypatch, tmp_path):
    monkeypatch.setenv("JIDE_SECRET_KEY", settings.SECRET_KEY)
    file, torn = back_up(), tmp_path / "torn.backup"
    torn.write_bytes(file.read_bytes()[:-2000])
    Game.objects.create(name="Made since")

    with pytest.raises(SetupError, match="--yes"):
        call_command("restore", file)
    with pytest.raises(SetupError, match="not a whole"):
        backup.restore(torn)
    with monkeypatch.context() as patch, pytest.raises(SetupError, match="psql failed"):
        patch.setattr(backup, "DROP_TABLES", backup.DROP_TABLES + b"select 1/0;")
        backup.restore(file)
    with override_settings(JIDE_PGBOUNCER=True), pytest.raises(SetupError, match="direct connection"):
        backup.restore(file)
    key, settings.SECRET_KEY = settings.SECRET_KEY, "another key"
    with pytest.raises(SetupError, match="Set JIDE_SECRET_KEY"):
        backup.restore(file)
    with psycopg.connect(conninfo(application_name=SERVICE_NAME)) as service:
        with pytest.raises(SetupError, match="is running"):
            backup.restore(file)
        service.execute("set application_name = ''")  # its server process outlives the closing by a moment

    assert key.encode() not in file.read_bytes()
    assert Game.objects.filter(name="Made since").exists()
    schema.require_usable()


def test_nothing_starts_after_a_restore_that_stopped_before_erasing_again(api, monkeypatch):
    def stop():
        raise KeyboardInterrupt

    monkeypatch.setattr(ledger, "replay", stop)
    with pytest.raises(KeyboardInterrupt):
        backup.restore(back_up())

    with pytest.raises(SetupError, match="cut short"):
        schema.require_usable()


def test_backups_go_when_the_strictest_game_says():
    Game.objects.bulk_create([Game(name="Strict", backup_days=7), Game(name="Easy", backup_days=90)])
    backup.backup_folder().mkdir(parents=True)
    for name, days in {"jide-a.backup": 8, "jide-b.backup": 6, "notes.txt": 8}.items():
        (path := backup.backup_folder() / name).touch()
        os.utime(path, (0, time.time() - days * 24 * 3600))

    backup.expire_backups()

    assert sorted(path.name for path in backup.backup_folder().iterdir()) == ["jide-b.backup", "notes.txt"]
