import pytest

from tests.characters.conftest import Palace


def test_a_put_changes_only_the_fields_that_it_names(api):
    api.character("a", name="闻秋白", description="坐堂大夫。", goals=["著书"])
    changed = api.character("a", name="闻大夫", secret_threshold=80)
    assert (changed["language"], changed["goals"], changed["secret_threshold"]) == ("zh", ["著书"], 80)
    assert api.call("GET", "/characters/a") == changed
    assert api.call("GET", "/characters")["results"] == [changed]


def test_a_put_that_changes_nothing_leaves_no_version(api, odile):
    before = odile.character
    api.character("odile", name="Odile")
    assert (odile.character.revision, odile.character.history.count()) == (before.revision, 1)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("name", ""),
        ("name", "a\0"),
        ("language", "fr"),
        ("goals", ["\ud800"]),
        ("secret_threshold", 101),
        ("description", "x" * 50_001),
        ("recency_weight", "nan"),
        ("goals", [None]),
    ],
    ids=range(8),
)
def test_a_bad_character_is_refused_by_field(api, field, value):
    reply = api.send("PUT", "/characters/a", {"name": "Odile", field: value})
    assert (reply.status_code, list(reply.json())) == (400, [field])
    assert not api.game.characters.exists()


def test_an_entry_is_added_found_changed_and_removed(api, odile):
    tiers = [odile.add(f"I weigh {weight}.", weight=weight)["tier"] for weight in (10, 9, 6, 5)]
    assert tiers == ["core", "experience", "experience", "fragment"]
    entry = odile.add("I loathe turnips.", triggers=["root", " Root "])
    assert entry["triggers"] == ["root"]
    assert api.call("GET", f"{odile.path}?q=ROOT")["results"] == [entry]
    path = f"{odile.path}/{entry['id']}"
    assert api.call("PATCH", path, {"emotion": "disgust"}) == entry | {"emotion": "disgust"}
    api.call("DELETE", path)
    assert api.send("GET", path).status_code == 404


def test_a_question_and_answer_is_refused_with_an_example(api, odile):
    reply = api.send("POST", odile.path, {"question": "Your name?", "answer": "Odile."})
    assert reply.status_code == 400 and '{"content":' in reply.json()["content"][0]


def test_another_game_sees_no_trace(rival, odile):
    entry = odile.add("I loathe turnips.")
    for path in ("/characters/odile", odile.path, f"{odile.path}/export", f"{odile.path}/{entry['id']}"):
        assert rival.send("GET", path).status_code == 404
    Palace(rival, "odile").load(odile.exported().replace(b"loathe", b"love"), "?replace=true")
    assert odile.entries() == [entry]
