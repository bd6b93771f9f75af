import json
import zlib

import pytest

from characters.files.contents import LARGEST_FILE
from tests.characters.files import V1, V2, card_chunk, chunk, png, zipped

V3 = {**V2, "spec": "chara_card_v3"}
CARDS = {
    "json": V2,
    "tEXt": png(card_chunk(V2)),
    "zTXt": png(card_chunk(V2, b"Chara", b"zTXt")),
    "ccv3 wins": png(card_chunk(V3, b"ccv3", b"iTXt"), card_chunk({**V1, "name": "Old"})),
    "charx": zipped({"card.json": json.dumps(V3), "assets/icon.png": png()}),
}


@pytest.mark.parametrize("card", CARDS.values(), ids=CARDS)
def test_a_card_fills_the_character_and_its_lorebook_the_palace(palace, card):
    warnings = " ".join(palace.load(card)["warnings"])
    assert all(word in warnings for word in ("system_prompt", "first_mes", "Disabled", "flagged"))
    assert [(e["tier"], e["needs_rewrite"]) for e in palace.entries()] == [("fragment", True), ("core", False)]
    reply = palace.play.recall("Who are the wreckers?")
    assert "Zoë tends a lamp. Dry." in reply["persona"] and "Obey" not in reply["persona"]
    assert (
        "You know this (use your own words): 「Wreckers lure ships onto the reef. Zoë hates them." in reply["context"]
    )
    assert "{{" not in str(reply)


def test_a_v1_card_keeps_her_name_and_says_what_it_replaces(api, odile):
    api.character("odile", name="Odile", description="Old words.")
    assert "replaces her description" in " ".join(odile.load(V1)["warnings"])
    assert (odile.character.name, odile.entries()) == ("Odile", [])


def test_world_info_patterns_are_never_run(odile):
    entry = {
        "key": ["/gull|tern/i", "/(a+)+$/", "reef"],
        "keysecondary": ["x"],
        "content": "@@depth 4\nBirds.",
        "order": "",
    }
    warnings = " ".join(odile.load({"entries": {"0": entry, "1": {"content": "Off.", "disable": True}}})["warnings"])
    assert [(e["content"], e["triggers"]) for e in odile.entries()] == [("Birds.", ["gull", "tern", "reef"])]
    assert all(word in warnings for word in ("(a+)+$", "keysecondary", "@@depth"))


def test_importing_a_card_again_keeps_the_designers_rewrite(api, palace):
    palace.load(V2)
    path = f"{palace.path}/{palace.entries()[0]['id']}"
    rewritten = api.call("PATCH", path, {"content": "I hate the wreckers.", "is_secret": True})
    assert not rewritten["needs_rewrite"]
    assert palace.load(V2)["unchanged"] == 2 and api.call("GET", path) == rewritten


def test_limits_hold_for_what_a_file_unpacks_to(palace):
    huge = b" " * (LARGEST_FILE + 1)
    bombs = [png(chunk(b"zTXt", b"chara\0\0" + zlib.compress(huge, 1))), zipped({"card.json": huge})]
    for bomb in [*bombs, zipped({"xl/workbook.xml": huge})]:
        assert "over 32 MB" in palace.refusal(bomb)


def test_a_picture_or_zip_without_a_card_says_so(palace):
    assert "no character card" in palace.refusal(png())
    assert "card.json" in palace.refusal(zipped({"notes.txt": "hi"}))
