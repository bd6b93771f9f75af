from django.contrib.auth.models import User
from playwright.sync_api import expect

from memories.consolidate import runs, tasks
from memories.models.runs import RunItem
from tests.consolidation.stories import LUNCH, tell_daily


def test_an_operator_tunes_the_curve_makes_a_key_and_watches_a_run(page, english, live_server, monkeypatch):
    tell_daily(english, [LUNCH] * 3)
    User.objects.create_superuser("root", password="a long password")
    requested, errors = [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(f"/admin/characters/game/{english.api.game.pk}/change/")
    page.fill("[name=username]", "root")
    page.fill("[name=password]", "a long password")
    page.keyboard.press("Enter")

    page.fill("[name=forgetting_pace]", "0.5")
    expect(page.get_by_role("row", name="Fades after")).to_contain_text("300")
    page.wait_for_function("Chart.getChart(document.querySelector('canvas'))")
    page.get_by_role("button", name="New key").click()
    expect(page.locator(".j-key")).to_contain_text("jide_")
    page.get_by_role("button", name="Save", exact=True).click()

    monkeypatch.setattr(runs, "send_wave", lambda *ids, **more: None)  # as though the worker were busy
    page.get_by_role("link", name="Dashboard").click()
    page.get_by_role("link", name="Run now").click()
    page.get_by_role("button", name="Run now").click()
    expect(page.locator(".j-page")).to_contain_text("Bonds done: 0 of 1")
    tasks.consolidate_bond(RunItem.objects.get().pk)
    expect(page.locator(".j-page")).to_contain_text("Bonds done: 1 of 1")
    assert errors == [] and all(url.startswith((live_server.url, "data:")) for url in requested)
