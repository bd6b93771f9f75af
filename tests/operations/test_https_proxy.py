import re
from urllib.parse import urlsplit

import pytest
from django.core.management import call_command
from django.test import Client

PUBLIC = "https://memory.example.com"


@pytest.fixture(autouse=True)
def production(settings, read_settings):
    for name, value in read_settings("security", JIDE_PUBLIC_URL=PUBLIC + "/", JIDE_ALLOWED_HOSTS="testserver").items():
        setattr(settings, name, value)


def test_the_deployment_check_is_clean():
    call_command("check", deploy=True, fail_level="WARNING")


@pytest.mark.parametrize(
    "proxy", [{"Host": "memory.example.com", "X-Forwarded-Proto": "https"}, {"Host": "127.0.0.1:8000"}], ids=str
)
def test_a_portal_link_and_its_form_work_whatever_headers_the_proxy_adds(api, english, proxy):
    english.say("I keep bees.")
    link = api.call("POST", "/players/p1/portal-link")["url"]
    browser, path = Client(enforce_csrf_checks=True, headers=proxy), urlsplit(link).path

    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(path).text)[1]
    entered = browser.post(path, {"csrfmiddlewaretoken": token}, headers={"Origin": PUBLIC})

    assert link.startswith(f"{PUBLIC}/portal/")
    assert entered.status_code == 302
    assert entered.cookies
    assert all(cookie["secure"] for cookie in entered.cookies.values())


def test_a_page_reached_over_plain_http_moves_to_https_and_other_hosts_are_refused(client):
    moved = client.get("/admin/login/", headers={"X-Forwarded-Proto": "http"})

    assert moved["Location"] == f"{PUBLIC}/admin/login/"
    assert client.get("/admin/login/", headers={"Host": "other.example.com"}).status_code == 400


def test_a_monitor_may_call_by_ip_address(client, db):
    assert client.get("/healthz", headers={"Host": "192.0.2.7:8000"}).status_code == 200
