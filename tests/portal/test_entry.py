from datetime import datetime, timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from portal.models import Pass
from portal.sessions import COOKIE
from tests.play import tables_holding
from tests.portal.visitor import Visitor, link_for, text_of, write


def signed_in(visitor):
    return visitor.get("/portal/").status_code == 200


def test_a_link_survives_previews_and_works_once(english):
    english.api.call("PUT", "/players/p1", {"name": "Inês"})
    link = link_for(english)
    preview = Client().get(link)
    assert Client().head(link).status_code == preview.status_code == 200
    assert "Inês" not in text_of(preview) and COOKIE not in preview.cookies

    player, latecomer = Visitor(), Visitor()
    assert "Hello, Inês" in text_of(player.enter(link))
    refused = latecomer.enter(link)
    assert refused.status_code == 410 and "Go back to the game" in text_of(refused)
    assert not signed_in(latecomer)
    assert "Go to my albums" in text_of(player.get(link))


def test_links_and_sessions_expire_and_are_then_purged(english):
    visitor, link = Visitor(english), link_for(english)
    Pass.objects.update(expires_at=timezone.now())
    assert visitor.get(link).status_code == 410 and not signed_in(visitor)
    link_for(english)
    assert Pass.objects.count() == 1


def test_a_link_is_short_lived_and_built_from_the_public_address(api, settings):
    link = api.call("POST", "/players/newcomer/portal-link")
    assert link["url"].startswith("http://testserver/portal/")
    assert datetime.fromisoformat(link["expires_at"]) - timezone.now() <= timedelta(minutes=15)
    settings.JIDE_PUBLIC_URL = "https://memories.example.com"
    assert api.call("POST", "/players/newcomer/portal-link")["url"].startswith("https://memories.example.com/portal/")


def test_secrets_are_stored_hashed_and_one_kind_is_not_the_other(english):
    visitor, secret = Visitor(english), link_for(english).rpartition("/")[2]
    cookie = visitor.client.cookies[COOKIE]
    assert cookie["httponly"] and cookie["path"] == "/portal/"
    assert tables_holding(secret) == tables_holding(cookie.value) == []
    assert visitor.get(f"/portal/enter/{cookie.value}").status_code == 410
    visitor.client.cookies[COOKIE] = secret
    assert not signed_in(visitor)


def test_signing_out_ends_the_session_on_the_server(english):
    visitor = Visitor(english)
    secret = visitor.client.cookies[COOKIE].value
    assert "You are signed out" in text_of(visitor.post("/portal/sign-out"))
    visitor.client.cookies[COOKIE] = secret
    assert not signed_in(visitor)


@pytest.mark.parametrize("erased", ["/players/p1", "/characters/wren/players/p1"])
def test_the_game_erasing_the_player_or_a_bond_ends_sessions_and_links_for_good(english, erased):
    visitor = Visitor(english)
    write(english, "The player mended the lamp.")
    assert signed_in(visitor)
    link = link_for(english)
    english.api.call("DELETE", erased)
    write(english, "The player came back.")
    assert not signed_in(visitor) and visitor.get(link).status_code == 410


def test_an_admin_login_in_the_same_browser_is_another_matter(english):
    visitor = Visitor(english)
    assert visitor.get("/admin/").status_code == 302
    visitor.client.force_login(User.objects.create_superuser("operator"))
    assert signed_in(visitor)
    visitor.post("/portal/sign-out")
    assert not signed_in(visitor) and visitor.get("/admin/auth/user/").status_code == 200


def test_language_follows_the_switch_then_the_player_then_the_browser(english):
    assert "你好" in Visitor(english, accept_language="zh-TW,zh;q=0.9").read("/portal/")
    visitor = Visitor(english, accept_language="en-GB")
    assert "Hello" in visitor.read("/portal/")
    english.api.call("PUT", "/players/p1", {"language": "zh"})
    assert "你好" in visitor.read("/portal/") and "翻开记忆册" in text_of(Client().get(link_for(english)))
    assert "Download everything" in text_of(visitor.post("/portal/language", language="en", next="/portal/your-data"))
    assert visitor.post("/portal/language", language="en", next="//example.com").redirect_chain == [("/portal/", 302)]
