from urllib.parse import quote

from django.utils.html import escape

from memories.models import Bond, Player
from tests.characters.conftest import staff
from tests.scripted_llm import Reply

SECRET = "I once darkened the lamp for smugglers."


def tried(client, palace, part, text, affinity=0, **fields):
    return client.post(palace.page(f"playground/{part}"), {"text": text, "affinity": affinity, **fields})


def prompt(reply):
    return reply.text.partition("<pre")[2]


def test_the_prompt_is_the_one_that_a_game_gets(designer, odile):
    odile.add("I loathe turnips.", triggers=["turnip"])
    page, real = tried(designer, odile, "trial", "Have a turnip.").text, odile.play.recall("Have a turnip.", at=None)
    assert escape(real["persona"]) in page and escape(real["context"]) in page
    assert "JIDE_LLM_URL" in page and not Player.objects.exists()


def test_a_withheld_secret_is_shown_beside_the_prompt_not_in_it(designer, odile):
    odile.add(SECRET, triggers=["cargo"], is_secret=True)
    kept = tried(designer, odile, "trial", "That cargo?", 59)
    assert SECRET in kept.text and "from affinity 60" in kept.text and SECRET not in prompt(kept)
    assert SECRET in prompt(tried(designer, odile, "trial", "That cargo?", 60))
    assert SECRET not in prompt(tried(designer, odile, "trial", "That cargo?", 100, public="on"))


def test_a_sandbox_is_its_designers_alone(api, designer, odile):
    odile.play.say("I am allergic to shrimp.")
    line, question = "I am allergic to walnuts.", "What am I allergic to?"
    assert "walnuts" in tried(designer, odile, "remembered", line).text and Bond.objects.count() == 1
    tried(designer, odile, "keep", line)
    page = tried(designer, odile, "trial", question).text
    assert "walnuts" in page and "shrimp" not in page
    assert "walnuts" not in tried(staff("Designer", api.game), odile, "trial", question).text
    sandbox_id = quote(Player.objects.get(is_sandbox=True).external_id, safe="")
    assert api.play("odile", sandbox_id).send("GET", "/memories").status_code == 404
    designer.post(odile.page("playground/start-over"))
    assert "walnuts" not in tried(designer, odile, "trial", question).text and odile.play.memories()


def test_a_model_replies_or_its_failure_is_named(designer, odile, llm):
    odile.add("I loathe turnips.", triggers=["turnip"])
    broken = [Reply(raw=["<html>"]), Reply(raw=['{"choices": [{"message": null}]}']), ""]
    llm.script("<think>hmm</think>Take it <away>.", Reply("no", status=401), *broken)
    page = tried(designer, odile, "reply", "Have a turnip.").text
    assert "Take it &lt;away&gt;." in page and "hmm" not in page and "I loathe turnips." in llm.prompt()
    for _ in range(4):
        assert 'role="alert"' in tried(designer, odile, "reply", "Have a turnip.").text
