"""A real Chromium on the live server: `page.goto("/admin/")`."""

import os
import shutil

import pytest

PROGRAMS = ["chromium", "chromium-browser", "google-chrome"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if not executable:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need Chromium on PATH.")
    from playwright.sync_api import sync_playwright

    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop on this thread, which Django mistakes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield playwright.chromium.launch(executable_path=executable, args=QUIET)


@pytest.fixture
def page(browser, live_server, transactional_db):
    with browser.new_context(base_url=live_server.url, locale="en-US") as context:
        context.set_default_timeout(15_000)
        yield context.new_page()
