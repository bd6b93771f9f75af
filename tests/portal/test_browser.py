"""Each flow in a real browser, on a phone and on a desktop."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from memories.models import Memory
from tests.play import tables_holding
from tests.portal.visitor import contradict, link_for, write

SCREENS = {"phone": {"width": 360, "height": 740}, "desktop": {"width": 1280, "height": 800}}


@pytest.fixture(params=SCREENS)
def album(request, page, english):
    """Opens Wren's album from a link. Afterwards, no script may have failed or broken the security policy."""
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda line: "Content Security" in line.text and problems.append(line.text))
    page.set_viewport_size(SCREENS[request.param])
    page.emulate_media(reduced_motion="reduce")

    def open_album():
        page.goto(link_for(english))
        press(page, "Open my albums")
        follow(page, "Wren")
        return page

    yield open_album
    assert problems == []


def press(place, name):
    place.get_by_role("button", name=name).click()


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).first.click()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def card(page, words):
    return page.get_by_role("article", name=re.compile(words))


def told(page, words):
    expect(page.locator("#notice")).to_contain_text(words)


def test_tending_memories(album, english):
    write(english, f"The player saw a comet over Llan{'fair' * 20}.")
    Memory.objects.filter(uid=write(english, "The player lost a glove.")).update(status=Memory.Status.FADED)
    page = album()

    page.get_by_role("link", name="Add").click()
    expect(page.get_by_role("dialog").get_by_role("textbox").first).to_be_focused()
    page.keyboard.type("The player baked a pie.")
    with page.expect_navigation():
        press(page, "Add to the album")
    told(page, "Added")
    press(card(page, "glove"), "Bring it back")
    expect(card(page, "glove")).to_be_focused()

    # By keyboard: the focus stays on the control, and the card stays open.
    star = card(page, "pie").get_by_role("button", name="This matters to me")
    star.press("Enter")
    expect(star).to_have_attribute("aria-pressed", "true")
    expect(star).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    card(page, "pie").get_by_role("button", name="Lock").press("Enter")
    expect(page.get_by_role("button", name="Unlock")).to_be_focused()

    page.get_by_role("link", name="Correct").click()
    page.get_by_label("What should it say?").press("Escape")
    card(page, "pie").get_by_text("Details").click()
    page.get_by_role("link", name="Correct").click()
    page.get_by_label("What should it say?").fill("The player baked a tart.")
    press(page, "Save")
    expect(card(page, "tart")).to_be_focused()
    assert english.memories(text="The player baked a tart.", locked=True, starred=True)

    # A search outlasts a deletion, and leaves no trace in the browser.
    page.get_by_role("searchbox").fill("comet")
    expect(page.locator("#spoken")).to_have_text("1 memory found")
    card(page, "comet").get_by_text("Details").click()
    press(card(page, "comet"), "Delete")
    expect(page.get_by_role("dialog")).to_contain_text("comet")
    press(page, "Delete for good")
    expect(page.locator("#spoken")).to_have_text("0 memories found")
    assert "comet" not in page.url + page.evaluate("JSON.stringify([localStorage, sessionStorage, history.state])")

    page.get_by_role("searchbox").fill("")
    expect(page.get_by_role("article")).to_have_count(2)
    page.get_by_text("Select", exact=True).click()
    card(page, "glove").click()
    card(page, "tart").click()
    press(page, "Delete selected (2)")
    press(page, "Delete for good")
    expect(page.get_by_text("These pages are blank")).to_be_visible()
    assert english.memories() == []


def test_settling_things_and_leaving(album, english):
    contradict(english)
    english.say("You're a useless, stupid fool and I hate you.")
    english.say("I bought ibuprofen at the pharmacy for my headache.")
    page = album()

    press(page, "Yes, update it")
    expect(page.get_by_text("Has this changed?")).to_be_hidden()
    follow(page, "Together")
    press(page, "That was only a joke")
    expect(page.get_by_text("Not made up yet")).to_be_hidden()

    follow(page, "Settings")
    page.get_by_label("A topic not to remember").fill("pharmacy")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("ibuprofen")
    press(page, "Delete selected")
    press(page, "Delete for good")
    told(page, "Deleted")
    assert tables_holding("ibuprofen") == []
    expect(page.locator(".htmx-request")).to_have_count(0)  # the page has reloaded its contents
    page.get_by_label("Only major things").check()
    told(page, "Saved")
    expect(page.locator("input[value=major][checked]")).to_be_attached()  # the page has reloaded its contents
    page.get_by_role("switch", name="Pause memory").click()
    expect(page.get_by_role("switch")).to_be_checked()
    assert english.call("GET", "/preferences") == {"depth": "major", "paused": True, "blocked_topics": ["pharmacy"]}

    follow(page, "Moments")
    page.get_by_role("link", name="Add").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("The player baked a pie.")
    press(page, "Add to the album")
    expect(page.get_by_role("alert")).to_contain_text("paused")
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Add")).to_be_focused()

    follow(page, "Records")
    page.get_by_role("link", name="Your data").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="As data (JSON)").click()
    assert json.loads(Path(download.value.path()).read_bytes())["player"]["id"] == "p1"

    with page.expect_navigation():
        press(page, "中文")
    page.get_by_role("link", name="删除全部").click()
    press(page, "彻底删除")
    expect(page.get_by_text("0 条记忆")).to_be_visible()
    press(page, "退出")
    expect(page.get_by_role("heading")).to_have_text("你已退出")
