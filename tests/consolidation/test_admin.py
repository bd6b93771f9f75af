import re

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission, User
from django.test import Client
from django_celery_beat.models import PeriodicTask

from characters.models import Game
from characters.roles import install_roles
from memories.consolidate.schedules import install_default_schedules
from memories.erase import ledger
from memories.models import Bond, Player, Turn
from memories.models.runs import AccessRecord, Run
from tests.consolidation.stories import LUNCH, merged, tell_daily
from tests.play import Api, tables_holding

BONDS, RUNS, GAMES = "/admin/memories/bond/", "/admin/memories/run/", "/admin/characters/game/"
SCHEDULES, SET_ASIDE = "/admin/django_celery_beat/periodictask/", "/admin/memories/setasideturn/"


def staff(name, *, role=None, game=None, **fields):
    user = User.objects.create(username=name, is_staff=True, **fields)
    user.groups.set(Group.objects.filter(name=role))
    user.games.set([game] if game else [])
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    client.user = user
    return client


@pytest.fixture
def bond(english):
    install_roles()
    install_default_schedules()
    english.api.call("PUT", "/players/p1", {"name": "Secret Name"})
    tell_daily(english, [LUNCH] * 3)
    return english.bond


@pytest.fixture
def operator(bond):
    return staff("operator", role="Operator", game=bond.character.game)


@pytest.fixture
def root(bond):
    return staff("root", is_superuser=True)


def game_form(game, **changes):
    fields = {"name": game.name, "timezone": "UTC", "retention_days": 30, "forgetting_pace": 1, "backup_days": 30}
    return fields | {"members": [user.pk for user in game.members.all()]} | changes


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_no_page_shows_a_players_words(bond, root, at_once, language):
    root.post(f"{BONDS}{bond.pk}/run/", {"run": ""})
    Turn.objects.update(state=Turn.State.SET_ASIDE, failure="KeyError")
    rows = {
        BONDS: bond.pk,
        GAMES: bond.character.game_id,
        "/admin/memories/player/": bond.player_id,
        RUNS: Run.objects.get().pk,
        SET_ASIDE: Turn.objects.first().pk,
        SCHEDULES: PeriodicTask.objects.first().pk,
    }
    pages = ["/admin/", f"{RUNS}start/", f"{GAMES}add/", f"{SCHEDULES}add/", "/admin/memories/accessrecord/", *rows]
    pages += [f"{page}{pk}/change/" for page, pk in rows.items()]
    pages += [f"{page}{pk}/delete/" for page, pk in list(rows.items())[:3]]
    for page in pages:
        reply = root.get(page, headers={"Accept-Language": language})
        assert reply.status_code == 200, page
        assert "dumplings" not in reply.text and "Secret Name" not in reply.text, page
        assert ("运行记录" in reply.text) == (language != "en")


@pytest.mark.parametrize(
    "address",
    [f"{SET_ASIDE}?text__contains=d", "/admin/memories/player/?name__startswith=S", f"{BONDS}?blocked_topics__len=1"],
)
def test_words_cannot_be_guessed_through_a_filter(root, address):
    assert root.get(address).status_code == 400


def test_another_games_operator_sees_nothing(bond, rival, operator, at_once):
    operator.post(f"{BONDS}{bond.pk}/run/")
    run, game = Run.objects.get(), bond.character.game
    stranger = staff("stranger", role="Operator", game=rival.game)
    for page in ("/admin/", f"/admin/?game={game.pk}", BONDS, RUNS, GAMES, f"{RUNS}start/"):
        assert game.name not in stranger.get(page).text
    assert stranger.get("/admin/").context["census"].total == 0 and operator.get("/admin/").context["census"].total == 3
    for address in (
        f"{BONDS}{bond.pk}/run/",
        f"{RUNS}{run.pk}/retry/",
        f"{RUNS}{run.pk}/change/",
        f"{GAMES}{game.pk}/keys/",
    ):
        assert stranger.post(address).status_code == 404
    stranger.post(f"{RUNS}start/", {"game": game.pk, "scope": "all", "run": ""})
    assert Run.objects.count() == 1


def test_a_designer_lands_on_her_characters(bond):
    designer = staff("designer", role="Designer", game=bond.character.game)
    front = designer.get("/admin/")
    assert "Wren" in front.text and "census" not in front.context and RUNS not in front.text
    assert {designer.get(page).status_code for page in (BONDS, RUNS, f"{RUNS}start/", SCHEDULES, SET_ASIDE)} == {403}


def test_a_dry_run_then_a_real_one(english, bond, operator, at_once):
    form = {"game": bond.character.game_id, "scope": "pending"}
    dry = operator.post(f"{RUNS}start/", form | {"dry_run": ""}, follow=True)
    assert "Nothing was changed" in dry.text and dry.context["run"].counts["merged"] == 2 and not merged(english)
    real = operator.post(f"{RUNS}start/", form | {"run": ""}, follow=True)
    assert real.context["run"].counts == dry.context["run"].counts and merged(english)
    assert operator.get("/admin/").context["activity"].totals()["merged"] == 2
    assert "No bond had anything to do" in operator.post(f"{RUNS}start/", form | {"run": ""}, follow=True).text


def test_reading_memories_takes_a_grant_and_is_logged(bond, operator, root):
    address = f"{BONDS}{bond.pk}/memories/"
    assert operator.post(address).status_code == root.post(address).status_code == 403
    operator.user.user_permissions.add(Permission.objects.get(codename="read_memories"))
    assert "dumplings" not in operator.get(address).text and not AccessRecord.objects.exists()
    reply = operator.post(address)
    assert "dumplings" in reply.text and "no-store" in reply["Cache-Control"]
    assert list(AccessRecord.objects.values_list("username", "bond_number", "memories")) == [("operator", bond.pk, 3)]


@pytest.mark.parametrize("model", [Bond, Player, Game])
def test_deleting_erases(bond, root, operator, model):
    row = {Bond: bond, Player: bond.player, Game: bond.character.game}[model]
    address = f"/admin/{model._meta.app_label}/{model._meta.model_name}/{row.pk}/delete/"
    assert "Memories <b>3</b>" in root.get(address).text
    assert root.post(address, {"post": "yes"}).status_code == 302
    assert not model.objects.exists() and tables_holding("dumplings") == []
    assert bond.uid in [entry.uid for entry in ledger.entries()]


def test_deleting_a_selection_erases(bond, root):
    chosen = {"action": "delete_selected", "_selected_action": [bond.pk]}
    assert "Memories <b>3</b>" in root.post(BONDS, chosen).text
    root.post(BONDS, chosen | {"post": "yes"})
    assert bond.uid in [entry.uid for entry in ledger.entries()] and not Bond.objects.exists()


def test_a_key_is_shown_once_and_can_be_revoked(bond, operator):
    game = bond.character.game
    key = re.search(r"jide_[\w-]{40,}", operator.post(f"{GAMES}{game.pk}/keys/", {"label": "server"}).text)[0]
    assert key not in operator.get(f"{GAMES}{game.pk}/change/").text and tables_holding(key) == []
    assert Api(game, key).send("GET", "/tools").status_code == 200
    operator.post(f"{GAMES}{game.pk}/keys/{game.keys.get(label='server').pk}/revoke/")
    assert Api(game, key).send("GET", "/tools").status_code == 401 and LogEntry.objects.count() == 2


def test_a_games_settings_are_checked_and_take_effect(english, bond, operator):
    game = bond.character.game
    address = f"{GAMES}{game.pk}/change/"
    for wrong in (
        {"forgetting_pace": 0},
        {"forgetting_pace": "nan"},
        {"retention_days": 0},
        {"blocked_topics": "x" * 101},
    ):
        assert list(operator.post(address, game_form(game, **wrong)).context["adminform"].form.errors) == list(wrong)
    operator.post(address, game_form(game, forgetting_pace=2, blocked_topics=["lottery"]))
    english.say("I won the lottery today.")
    assert "memories_turn" not in str(tables_holding("lottery"))
    assert operator.get(address).context["lifespans"][3][:2] == (4, 15)


def test_set_aside_turns_can_be_read_again(bond, operator, at_once):
    turn = bond.turns.first()
    Turn.objects.filter(pk=turn.pk).update(state=Turn.State.SET_ASIDE, failure="KeyError")
    assert "KeyError" in operator.get(SET_ASIDE).text and operator.get("/admin/").context["backlog"].set_aside == 1
    operator.post(SET_ASIDE, {"action": "retry", "_selected_action": [turn.pk]})
    assert not Turn.objects.exclude(state=Turn.State.READ).exists()


def test_a_schedule_can_be_retimed_but_not_pointed_elsewhere(operator, root):
    first, second = PeriodicTask.objects.order_by("pk")[:2]
    form = {"name": first.name, "enabled": "on", "interval": second.interval_id, "task": "os.system", "args": "[1]"}
    assert operator.post(f"{SCHEDULES}{first.pk}/change/", form).status_code == 302
    saved = PeriodicTask.objects.get(pk=first.pk)
    assert (saved.interval, saved.task, saved.args) == (second.interval, first.task, "[]")
    assert "task" in root.post(f"{SCHEDULES}add/", form | {"name": "Other"}).context["adminform"].form.errors
    assert root.post(f"{SCHEDULES}{first.pk}/delete/", {"post": "yes"}).status_code == 403


def test_one_games_operator_cannot_stop_everyones_jobs(operator, rival):
    schedule = PeriodicTask.objects.first()
    assert operator.get(SCHEDULES).status_code == 200
    assert operator.post(f"{SCHEDULES}{schedule.pk}/change/", {"name": "Off"}).status_code == 403
    assert (
        operator.post(f"/admin/django_celery_beat/intervalschedule/{schedule.interval_id}/change/").status_code == 403
    )
    operator.post(SCHEDULES, {"action": "disable_tasks", "_selected_action": [schedule.pk]})
    assert not PeriodicTask.objects.filter(enabled=False).exists()
