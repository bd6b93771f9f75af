import json
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from memories.models import Memory, Turn
from memories.turns import NewTurn, post_turns
from tests.portal.crowd import crowd
from tests.portal.visitor import Visitor, contradict, start_darts, text_of, write

PAGES = ["", "facts", "together", "settings", *(f"records/{name}" for name in ("lines", "tasks", "notes", "changes"))]


def test_the_shelf_has_an_album_for_each_character(english, chinese):
    write(english, "The player mended the lamp.")
    write(chinese, "玩家修好了茶棚。")
    write(chinese, "玩家怕打雷。", "fact")
    shelf = Visitor(english).read("/portal/")
    assert "Wren 1 memory" in shelf and "青禾 2 memories" in shelf


def test_events_and_facts_are_apart_each_with_its_date_weight_and_words(english):
    english.say("I planted a plum tree yesterday.")
    english.say("I'm allergic to walnuts.")
    visitor = Visitor(english)
    moments, facts = visitor.read(), visitor.read("facts")
    assert "I planted a plum tree yesterday" in moments and "Apr 5" in moments and "walnuts" not in moments
    assert "To be mindful of" in facts and "I'm allergic to walnuts" in facts and "plum" not in facts
    assert "out of 10" in facts and "Written down on" in facts


def test_a_replaced_fact_is_shown_as_such(english):
    english.say("I live in Porto.")
    english.today = 9
    english.say("I live in Faro now.")
    current, _, former = Visitor(english).read("facts").partition("No longer true")
    assert "Porto" not in current and "Porto" in former and "Faro" in former.partition("Replaced by")[2]


@pytest.mark.parametrize(
    ("days_ago", "shown", "not_shown"), [(0, "Coming up", "has passed"), (9, "has passed", "Coming up")]
)
def test_a_plan_is_upcoming_only_until_its_day(english, days_ago, shown, not_shown):
    english.say("I'm going to sit my driving test tomorrow.", at=(timezone.now() - timedelta(days_ago)).isoformat())
    page = Visitor(english).read()
    assert shown in page and not_shown not in page


def test_search_is_posted_and_covers_both_kinds_in_either_script(chinese):
    write(chinese, "玩家在河边放了一只风筝。")
    write(chinese, "玩家最会扎风筝。", "fact")
    write(chinese, "玩家交了房租。")
    visitor = Visitor(chinese)
    found = visitor.post("", q="風箏")
    assert "2 memories found" in text_of(found) and "房租" not in text_of(found) and not found.redirect_chain
    assert "Null characters" in text_of(visitor.post("", q="a\0"))


def test_the_relationship_is_told_in_words(english):
    english.call("PATCH", "/relationship", {"familiarity": 47, "trust": 33, "affinity": 91})
    page = Visitor(english).read("together")
    assert all(words in page for words in ("know each other well", "Wren trusts you.", "holds you dear"))
    assert not re.search(r"\d", page)


@pytest.fixture
def everything(english):
    """One of each thing that can be stored. Returns a word from each."""
    english.api.call("PUT", "/players/p1", {"name": "Inês"})
    english.api.call("POST", "/characters/wren/palace", {"content": "I sank the Halcyon.", "is_secret": True})
    contradict(english)
    english.say("Lovely weather, eh?", "character")
    start_darts(english)
    post_turns(english.bond, [NewTurn("player", "Still unread"), NewTurn("player", "Never legible", id="stuck")])
    Turn.objects.filter(external_id="stuck").update(state=Turn.State.SET_ASIDE)
    english.call("PATCH", "/preferences", {"blocked_topics": ["taxes"]})
    return ["Inês", "Braga", "Faro", "Lovely weather", "three-nil", "dartboard", "unread", "legible", "taxes"]


def test_nothing_stored_is_hidden_and_no_secret_shows(english, everything):
    visitor = Visitor(english)
    pages = " ".join(visitor.read(page) for page in [*PAGES, "/portal/your-data"])
    readable, data = visitor.get("/portal/export.html"), visitor.get("/portal/export.json")
    for shown in (pages, text_of(readable), data.content.decode()):
        assert [word for word in everything if word not in shown] == [] and "Halcyon" not in shown
    assert json.loads(data.content)["bonds"] == english.api.call("GET", "/players/p1/export")["bonds"]
    assert readable["Content-Disposition"].startswith("attachment")
    assert not re.search(r'src=|<link|<script|url\(|href="[^#]', readable.content.decode())


def test_an_unknown_player_has_an_empty_export_and_is_not_created(api):
    assert api.call("GET", "/players/nobody/export")["bonds"] == []
    assert api.send("GET", "/players/nobody/export.html").status_code == 200
    assert not api.game.players.exists()


def test_markup_stays_text_and_no_page_has_inline_script_or_style(english):
    markup = "<img src=x onerror=\"alert('{0}')\">"
    english.api.character("wren", name=markup)
    english.api.call("PUT", "/players/p1", {"name": markup})
    english.say(f"I bought a lamp called {markup} today.", place=markup)
    english.tool("memory_commit", triplets=[{"subject": markup, "relation": markup, "object": markup}])
    english.tool("task_create", task_id=markup, description=markup, info_nodes=[markup])
    event, _fact = write(english, markup), write(english, markup, "fact")
    visitor = Visitor(english)
    replies = [
        visitor.post("settings/block", topic=markup),
        visitor.post("erase", memories=event),
        visitor.post("", q=markup),
    ]
    pages = [*PAGES, "add", "clear", f"memories/{event}", f"memories/{event}/correct", "/portal/", "/portal/your-data"]
    for reply in replies + [visitor.get(page) for page in pages]:
        html = reply.content.decode()
        assert "&lt;img" in html and not re.search(r"<img|<style|<script>|<[^>]* (style|on\w+)=\"", html)
    assert b"<img" not in visitor.get("/portal/export.html").content


def test_the_notices_carry_the_games_own_terms(english):
    game = english.api.game
    game.retention_days, game.backup_days, game.help_text = 12, 45, "Ask at the harbour office."
    game.save()
    page = Visitor(english).read("/portal/your-data")
    assert all(words in page for words in ("not real people", "12 days", "45 days", "harbour office"))


def test_chinese_pages_have_no_english(chinese):
    chinese.api.call("PUT", "/players/p1", {"language": "zh"})
    memory = write(chinese, "玩家怕打雷。", "fact")
    visitor = Visitor(chinese)
    for page in [*PAGES, "add", "clear", f"memories/{memory}/correct", "/portal/your-data", "/portal/clear"]:
        assert set(re.findall(r"[A-Za-z]{3,}", visitor.read(page))) <= {"English", "JSON", "UTC"}, page


def test_6000_memories_take_no_more_queries_than_90(english):
    visitor = Visitor(english)

    def queries():
        with CaptureQueriesContext(connection) as made:
            for page in [*PAGES, "?page=2", "?show=faded", "/portal/"]:
                assert visitor.get(page).status_code == 200
            assert "memories found" in text_of(visitor.post("", q="lamp"))
        return len(made)

    crowd(english, 90)
    visitor.get()
    few = queries()
    crowd(english, 5910)
    assert Memory.objects.count() == 6000 and queries() == few
