from django.core import serializers

from language.labels import Deed
from memories.models import Bond, Excerpt, Memory, Tally, Turn
from tests.consolidation.stories import LUNCH, REPAIRS, tell, tell_daily
from tests.play import on_day


def everything():
    models = (Bond, Turn, Memory, Excerpt, Tally)
    return [serializers.serialize("json", model.objects.order_by("pk")) for model in models]


def test_a_dry_run_gives_the_real_counts_and_changes_nothing(english, django_capture_on_commit_callbacks):
    tell(english, "I saw a heron.", "The player saw a heron.")
    tell_daily(english, REPAIRS, deed=Deed.HELP, importance=5)
    tell_daily(english, [LUNCH] * 12)
    before = everything()
    with django_capture_on_commit_callbacks(execute=True):
        dry = english.consolidate(dry_run=True)
        assert english.call("POST", "/consolidate?dry_run=true") == dry
    assert everything() == before
    with django_capture_on_commit_callbacks(execute=True):
        assert english.consolidate() == dry
    counted = {"merged": 13, "promoted": 1, "faded": 1}
    assert counted.items() <= dry.items() and dict(Tally.objects.values_list("measure", "count")) == counted


def test_twice_changes_nothing_more(english):
    tell_daily(english, REPAIRS, deed=Deed.HELP)
    tell_daily(english, [LUNCH] * 4)
    english.consolidate()
    once = english.memories()
    assert not any(english.consolidate().values()) and english.memories() == once


def test_unread_turns_are_read_first_but_not_by_a_dry_run(english):
    english.post([{"speaker": "player", "text": "I passed my pilot's exam today.", "at": on_day(0)}], wait=False)
    english.consolidate(dry_run=True)
    assert english.memories() == []
    english.consolidate()
    assert english.memories()


def test_a_bond_that_does_not_exist_is_not_made(english):
    assert not any(english.consolidate().values()) and not Bond.objects.exists()


def test_only_the_games_own_key_may_consolidate(english, rival):
    token = type(rival)(english.api.game, english.call("POST", "/token")["token"])
    assert rival.send("POST", f"{english.path}/consolidate", {}).status_code == 404
    assert token.send("POST", f"{english.path}/consolidate", {}).status_code in (401, 403)
    assert "dry_run" in english.send("POST", "/consolidate", {"dry_run": "perhaps"}).content.decode()


def test_a_new_goal_rescores_all_but_what_the_game_fixed(english):
    turn = tell(english, "I saw a seal pup on the beach.", "The player saw a seal pup on the beach.")
    fixed = english.call("POST", "/memories", {"kind": "event", "text": "The player fed a seal pup.", "importance": 2})
    english.pass_days(14)
    (before,) = english.from_turn(turn)
    english.api.character("wren", name="Wren", goals=["protect the seal pups on the beach"])
    assert english.consolidate()["rescored"] == 1
    (after,) = english.from_turn(turn)
    assert after["importance"] >= before["importance"] + 2 and (before["status"], after["status"]) == (
        "faded",
        "active",
    )
    assert english.call("GET", f"/memories/{fixed['id']}")["importance"] == 2
