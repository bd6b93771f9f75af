import pytest

from characters.lint import lint_entry, lint_palace
from characters.voice import is_first_person
from tests.characters.conftest import DATA

SECRET = "I once darkened the lamp for smugglers, in return for the medicine that saved my niece."


def kinds(palace, entry):
    return [finding.kind for finding in lint_entry(palace.character, entry["id"])]


@pytest.mark.parametrize("name", ["lighthouse", "herbalist"])
def test_a_good_palace_draws_no_complaint(palace, name):
    palace.load((DATA / f"{name}.csv").read_text().replace("sleep, night, morning", "sleep"))
    assert lint_palace(palace.character) == []


@pytest.mark.parametrize(
    ("content", "triggers", "kind"),
    [
        ("Q: What is your name? A: I am Odile.", [], "question"),
        ("问：你怕什么？答：我怕打雷。", [], "question"),
        ("She keeps the light on Gannet Rock.", [], "voice"),
        ("I am Odile. How may I help you today?", [], "service"),
        ("我是闻秋白，很高兴为您服务。", [], "service"),
        ("I knit.", ["wool", "You"], "common_trigger"),
        ("我爱猫。", ["什么"], "common_trigger"),
    ],
)
def test_each_fault_of_wording_is_named(odile, content, triggers, kind):
    assert kinds(odile, odile.add(content, triggers=triggers)) == [kind]


@pytest.mark.parametrize(
    ("text", "hers"),
    [
        ("My mother kept bees.", True),
        ("“I never lie.”", True),
        ("本座从不认输。", True),
        ('She says "I never lie".', False),
        ("{{char}}: I guard this wood.", False),
        ("The mine was dug under Charles I in spring.", False),
        ("她的自我要求很高。", False),
    ],
)
def test_whose_voice(text, hers):
    assert is_first_person(text) == hers


def test_a_near_duplicate_is_reported_once(qiubai):
    first = qiubai.add("我最怕打雷，一响就得躲到柜台底下。")
    qiubai.add("我很害怕打雷，雷一响我就躲进柜台下面。")
    assert [(f.kind, f.quote) for f in lint_palace(qiubai.character)] == [("duplicate", first["content"])]
    assert kinds(qiubai, first) == ["duplicate"]


def test_an_open_entry_gives_a_secret_away(odile):
    secret = odile.add(SECRET, is_secret=True)
    assert kinds(odile, odile.add("I adore my niece.")) == []
    assert "leak" in kinds(odile, odile.add("I let smugglers land one night to pay for my niece's medicine."))
    assert "leak" in kinds(odile, secret)


def test_the_description_gives_a_secret_away(api, odile):
    odile.add(SECRET, is_secret=True)
    telling = "She once let smugglers through to pay for her niece's medicine."
    api.character("odile", name="Odile", description=f"She keeps the lamp. {telling}")
    assert [(f.kind, f.quote) for f in lint_palace(odile.character)] == [("leak", telling)]
