import re

import pytest
from django.contrib.auth.models import Group, User
from django.core.files.uploadedfile import SimpleUploadedFile

from characters.models import Character, PalaceEntry
from characters.roles import install_roles
from memories.models import Bond
from tests.characters.conftest import Palace, staff
from tests.play import tables_holding

PERSONA = {"name": "Odile", "language": "en", "profile": "casual", "secret_threshold": 40}
PERSONA |= dict.fromkeys(["relevance_weight", "importance_weight", "recency_weight"], 1)


def upload(client, url, game, file, **fields):
    return client.post(url, {"game": game.pk, "file": SimpleUploadedFile("palace.csv", file), **fields})


def fingerprint(reply):
    return re.search(r'name="previewed" value="(\w+)"', reply.text)[1]


def test_a_designer_makes_a_character_in_their_own_game_only(api, rival, designer):
    add, fields = (
        "/admin/characters/character/add/",
        PERSONA | {"external_id": "odile", "goals": ["Row, then sail", ""]},
    )
    assert "Rival" not in designer.get(add).text
    assert designer.post(add, fields | {"game": rival.game.pk}).status_code == 200
    assert designer.post(add, fields | {"game": api.game.pk}).status_code == 302
    assert "already exists" in designer.post(add, fields | {"game": api.game.pk, "name": "Other"}).text
    (made,) = Character.objects.all()
    assert (made.name, made.goals, made.history.get().history_user.username) == (
        "Odile",
        ["Row, then sail"],
        "designer",
    )


def test_another_games_pages_do_not_exist(rival, designer, odile):
    rival.character("spy", name="Spymaster")
    theirs = Palace(rival, "spy")
    key = theirs.add("I sell state secrets.")["id"]
    version = PalaceEntry.history.get().pk
    for name in ("palace", f"palace/{key}", f"palace/{key}/edit", "check", "history", "import", "playground"):
        assert designer.get(theirs.page(name)).status_code == 404
    for name in ("palace/bulk", "palace/new", f"history/entry/{version}", "playground/trial", "playground/keep"):
        assert designer.post(theirs.page(name)).status_code == 404
    assert designer.get(theirs.page("export.json")[:-1]).status_code == 404
    assert designer.post(odile.page(f"history/entry/{version}")).status_code == 404
    assert "valid choice" in upload(designer, odile.page("import"), rival.game, b"content\nI row.").text
    for url in (theirs.page(), theirs.page("delete"), "/admin/characters/character/", "/admin/characters/palaceentry/"):
        assert not re.search("Spymaster|state secrets|Rival", designer.get(url, follow=True).text)


def test_neither_role_reads_memories_and_an_operator_does_not_design(api, designer, odile):
    install_roles()
    assert Group.objects.count() == 2 and not Group.objects.filter(permissions__codename="read_memories").exists()
    assert designer.get("/admin/auth/user/").status_code == designer.get("/admin/memories/bond/").status_code == 403
    operator = staff("Operator", api.game)
    assert operator.get(odile.page("palace")).status_code == operator.get(odile.page("playground")).status_code == 403


def test_someone_who_may_only_look_changes_nothing(api, designer, odile):
    key = odile.add("I knit.")["id"]
    role = Group.objects.get(name="Designer")
    role.permissions.set(role.permissions.filter(codename__startswith="view"))
    assert "I knit." in designer.get(odile.page()).text
    change = {"content": "I row.", "chosen": key, "set_weight": 9}
    version = PalaceEntry.history.get().pk
    for name in ("palace/new", f"palace/{key}/edit", "palace/bulk", "import", f"history/entry/{version}"):
        assert designer.post(odile.page(name), change).status_code == 403
    assert designer.post(odile.page("palace/bulk"), {"chosen": key, "remove": ""}).status_code == 403


def test_bulk_edit_reaches_all_that_the_filter_matches(designer, odile):
    odile.load("content\n" + "".join(f"I count {n} gulls.\n" for n in range(27)) + "I knit.")
    designer.post(odile.page("palace/bulk"), {"q": "gulls", "every": "on", "set_is_secret": "yes", "set_weight": 8})
    assert [(e["is_secret"], e["weight"]) for e in odile.entries()] == [(True, 8)] * 27 + [(False, 5)]
    assert "gulls" not in designer.get(odile.page("palace"), {"show": "open"}).text


def test_history_reverts_a_persona_an_edit_and_a_removal(api, designer, odile):
    entry = odile.add("I knit <b>jumpers</b>.", triggers=["wool"])
    designer.post(odile.page(), PERSONA | {"name": "Renamed"})
    designer.post(odile.page(f"palace/{entry['id']}/edit"), {"content": "I row.", "weight": 2})
    history = designer.get(odile.page("history")).text
    assert "<del>I knit &lt;b&gt;jumpers" in history and "<ins>Renamed</ins>" in history
    for url in re.findall(r'action="([^"]*/history/[^"]+)"', history):
        designer.post(url)
    assert (odile.character.name, odile.entries()) == ("Odile", [entry])
    designer.post(odile.page("palace/bulk"), {"chosen": entry["id"], "remove": ""})
    removal = PalaceEntry.history.latest()
    assert (odile.entries(), removal.history_user.username) == ([], "designer")
    designer.post(odile.page(f"history/entry/{removal.pk}"))
    assert odile.entries() == [entry] and odile.woken("Is that wool?")


def test_an_import_is_confirmed_only_as_previewed(api, designer, odile):
    def send(**fields):
        return upload(
            designer, odile.page("import"), api.game, b"content\nI row.", external_id="odile", replace="on", **fields
        )

    seen = fingerprint(send())
    odile.add("I knit.")
    again = send(previewed=seen)
    assert "changed after the preview" in again.text and [e["content"] for e in odile.entries()] == ["I knit."]
    assert send(previewed=fingerprint(again))["HX-Redirect"] == odile.page()
    assert [e["content"] for e in odile.entries()] == ["I row."]


def test_saving_a_persona_warns_of_a_secret_in_it(designer, odile):
    odile.add("I once darkened the lamp for smugglers.", is_secret=True)
    saved = designer.post(odile.page(), PERSONA | {"description": "She darkened the lamp for smugglers."}, follow=True)
    assert "gives away the secret" in saved.text


def test_a_rewrite_needs_a_model(designer, odile):
    assert "JIDE_LLM_URL" in designer.post(odile.page("palace/rewrite"), {"content": "She knits."}).text


def test_a_rewrite_is_only_proposed(designer, odile, llm):
    odile.add("{{char}} knits.")
    llm.script({"content": "I knit, badly."})
    assert "I knit, badly." in designer.post(odile.page("palace/rewrite"), {"content": "{{char}} knits."}).text
    assert "Odile knits." in llm.prompt() and odile.entries()[0]["content"] == "{{char}} knits."
    llm.script(*["not json"] * 3)
    assert "not the JSON" in designer.post(odile.page("palace/rewrite"), {"content": "She knits."}).text


def test_deleting_a_played_character_takes_an_administrator_and_shows_counts(designer, admin_client, odile):
    odile.add("I keep a gull.")
    odile.play.say("I am allergic to walnuts.")
    url = odile.page("delete")
    assert designer.post(url, {"post": "yes"}).status_code == 403
    confirmation = admin_client.get(url).text
    assert "<b>1</b> players" in confirmation and "walnuts" not in confirmation
    admin_client.post(url, {"post": "yes"})
    assert not Bond.objects.exists() and tables_holding("walnuts") == tables_holding("keep a gull") == []


def test_deleting_a_game_takes_the_history_of_its_palaces(api, admin_client, odile):
    odile.add("I keep a gull.")
    admin_client.post(f"/admin/characters/game/{api.game.pk}/delete/", {"post": "yes"})
    assert not Character.history.exists() and not PalaceEntry.history.exists()


def test_a_new_user_gets_roles_and_games(api, admin_client):
    install_roles()
    passwords = dict.fromkeys(["password1", "password2"], "a long password")
    team = {"groups": Group.objects.get(name="Designer").pk, "games": api.game.pk}
    admin_client.post("/admin/auth/user/add/", {"username": "new", **passwords, **team})
    user = User.objects.get(username="new")
    assert user.is_staff and user.has_perm("characters.add_character") and user.games.get() == api.game
    assert admin_client.get(f"/admin/auth/user/{user.pk}/change/").context["adminform"].form["games"].value() == [
        api.game.pk
    ]


def test_guessing_passwords_is_stopped(client, designer):
    def log_in(password):
        return client.post("/admin/login/", {"username": "designer", "password": password}).status_code

    assert [log_in("guess") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert log_in("a long password") == 429


@pytest.mark.parametrize("name", ["change", "check", "history", "import", "playground", "delete", "palace/new"])
def test_every_page_speaks_chinese(designer, qiubai, name):
    qiubai.add("她怕打雷。", is_secret=True, needs_rewrite=True)
    html = designer.get(qiubai.page(name), headers={"Accept-Language": "zh-CN"}).text
    shown = re.sub(
        r'<(script|style)\b.*?</\1>|<span[^>]*material-symbols.*?</span>|<(?:"[^"]*"|[^>"])*>|&\w+;',
        " ",
        html,
        flags=re.S,
    )
    names = "Jide designer qiubai Lantern Ferry English hans JSON Excel CSV xlsx PNG CHARX World Info API ESC esc"
    assert set(re.findall("[A-Za-z]{3,}", shown)) <= set(names.split())
