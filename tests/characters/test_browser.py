from playwright.sync_api import expect

from tests.characters.conftest import DATA


def log_in(page, url):
    page.goto(url)
    page.fill("[name=username]", "designer")
    page.fill("[name=password]", "a long password")
    page.keyboard.press("Enter")


def test_a_designer_writes_rewrites_and_tries_a_secret(page, designer, odile, llm):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    log_in(page, odile.page())
    page.get_by_role("button", name="New entry").click()
    page.get_by_label("Content", exact=True).fill("She once darkened the lamp for smugglers.")
    page.get_by_label("Triggers").press_sequentially("cargo，bribe\nwrong\n")
    page.get_by_label("Remove wrong").click()
    page.get_by_label("Triggers").fill("unconfirmed")
    page.get_by_label("Secret", exact=True).check()
    page.get_by_role("button", name="Save entry").click()
    expect(page.locator(".j-entry")).to_contain_text("Not in the first person")
    assert odile.entries()[0]["triggers"] == ["cargo", "bribe", "unconfirmed"]

    llm.script({"content": "I once darkened my lamp for smugglers."})
    page.get_by_role("button", name="Edit").click()
    page.get_by_role("button", name="Rewrite in her voice").click()
    page.get_by_role("button", name="Use this").click()
    page.get_by_role("button", name="Save entry").click()
    expect(page.locator(".j-entry")).to_contain_text("I once darkened my lamp")

    llm.default = "Mind the steps."
    page.get_by_role("link", name="Playground").click()
    page.get_by_placeholder("Say something to Odile").fill("What about that cargo?")
    page.keyboard.press("Enter")
    expect(page.get_by_text("She tells this from affinity 60.")).to_be_visible()
    expect(page.get_by_text("Mind the steps.")).to_be_visible()
    page.get_by_role("slider").fill("70")
    expect(page.locator(".j-prompt")).to_contain_text("smugglers")
    assert all(url.startswith(("http://localhost", "data:")) for url in requested)


def test_a_designer_imports_and_bulk_edits_in_chinese(page, designer, qiubai):
    page.goto("/admin/login/")
    page.get_by_role("button", name="简体中文").click()
    expect(page.get_by_role("button", name="登录")).to_be_visible()
    log_in(page, qiubai.page("import"))
    page.locator("[type=file]").set_input_files(DATA / "herbalist.csv")
    expect(page.locator(".j-counts")).to_contain_text("24 新增")
    assert qiubai.entries() == []
    page.get_by_role("button", name="确认导入").click()

    page.get_by_placeholder("搜索记忆库").fill("打雷")
    expect(page.locator(".j-entry")).to_have_count(1)
    page.get_by_label("全选本页").check()
    page.locator("[name=set_is_secret]").select_option("yes")
    page.get_by_role("button", name="应用").click()
    expect(page.locator("#j-totals")).to_have_text("共 24 条，其中秘密 2 条")
    assert qiubai.play.recall("外面打雷了")["withheld"] == 1
