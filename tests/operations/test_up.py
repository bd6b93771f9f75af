"""`jide up` as an operator runs it. Starting is slow, so the tests share one, and the last ones stop it."""

import json
import os
import re
import shlex
import signal
import socket
import stat
import sys
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection
from subprocess import Popen
from urllib.parse import urlsplit

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher

from benchmarks.faults import Load, drill_one_machine, faults_found, throwaway
from benchmarks.install import Install, descendants, free_port, living, wait_for
from config.postgres.cluster import Cluster

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The drills find processes by their Linux names.")


@dataclass
class Running:
    install: Install
    port: int
    process: Popen | None = None

    def start(self):
        self.install.log.write_text("")
        self.process = self.install.start("up", "--demo", "--port", self.port)
        self.install.await_health(self.process, self.port)
        wait_for(lambda: "curl" in self.install.log.read_text(), "the welcome")

    def printed(self, label):
        return re.search(rf"^{label} +(.*)", self.install.log.read_text(), re.MULTILINE)[1]

    def request(self, method, path, body=None, headers=None):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=30)) as link:
            link.request(method, path, body, headers or {})
            reply = link.getresponse()
            return reply.status, reply.read().decode()


@pytest.fixture(scope="module")
def up():
    with throwaway("我的 home, " + "very " * 20 + "long") as install:
        install.settings |= {"JIDE_LOG_LEVEL": "INFO", "JIDE_METRICS_TOKEN": "let-me-in"}
        running = Running(install, free_port())
        running.start()
        install.add_key()
        yield running


def test_the_printed_curl_line_recalls_the_demos_history(up):
    address, _, key, _, kind, _, body = shlex.split(up.printed("curl"))

    status, reply = up.request("POST", urlsplit(address).path, body, dict(line.split(": ") for line in (key, kind)))

    assert status == 200
    assert "illustrator" in json.loads(reply)["context"]


def test_the_demo_shows_a_move_faded_trivia_two_kinds_of_quarrel_and_a_task(up):
    def values(sql):
        return {value for (value,) in up.install.query(sql)}

    assert "Momo lives in Chengdu" in values("select text from memories_memory where status = 'outdated'")
    assert values("select kind from memories_memory where status = 'faded'") == {"event"}
    assert values("select resolved_by_id is null from memories_relationshipchange where is_conflict") == {True, False}
    assert values("select state from memories_task") == {"active"}


def test_the_printed_password_and_portal_link_work(up):
    ((hashed,),) = up.install.query("select password from auth_user where username = 'admin' and is_superuser")

    assert PBKDF2PasswordHasher().verify(up.printed("Password:"), hashed)
    assert up.request("GET", urlsplit(up.printed("Portal:").split()[0]).path)[0] == 200
    assert up.request("GET", "/static/admin/css/base.css")[0] == 200


def test_secrets_are_private_and_roles_and_schedules_are_installed(up):
    for name in ("secret_key", "credentials.json"):
        assert stat.S_IMODE((up.install.home / name).stat().st_mode) == 0o600
    assert stat.S_IMODE(Cluster(up.install.home).socket_folder.stat().st_mode) == 0o700
    assert up.install.query("select 1 from auth_group where name = 'Designer'")
    assert up.install.query("select 1 from django_celery_beat_periodictask where task like '%read_waiting'")


def test_a_chunked_body_is_read_and_the_call_is_counted_and_logged_without_its_address(up):
    headers = {"Authorization": f"Bearer {up.install.key}", "Content-Type": "application/json"}

    status, _ = up.request("PUT", "/api/v1/players/quince?q=quince", iter([b'{"name":', b' "Quince"}']), headers)

    assert status == 200
    assert up.install.query("select name from memories_player where external_id = 'quince'") == [("Quince",)]
    _, metrics = up.request("GET", "/metrics", headers={"Authorization": "Bearer let-me-in"})
    assert 'jide_requests_total{method="PUT",route="api/v1/players/<str:player>",status="200"} 1.0' in metrics
    assert "api/v1/players/<str:player>" in up.install.log.read_text()
    assert "quince" not in up.install.log.read_text().lower()


def test_postgresql_does_not_log_a_failed_statement(up):
    with pytest.raises(Exception, match="my diary"):
        up.install.query("select 'my diary'::integer")

    assert "diary" not in Cluster(up.install.home).log.read_text()


def test_a_second_up_and_a_busy_port_each_get_one_line(up):
    second = up.install.run("up", "--port", free_port())
    elsewhere = up.install.run("up", "--port", up.port, JIDE_HOME=str(up.install.home.with_name("other")))

    assert (second.returncode, elsewhere.returncode) == (1, 1)
    assert re.fullmatch(r"jide: Jide is already running on .*\n", second.stderr)
    assert re.fullmatch(rf"jide: Cannot listen on 127.0.0.1 port {up.port}: .*\n", elsewhere.stderr)


def test_every_acknowledged_turn_is_read_once_though_each_part_is_killed(up):
    load = Load(up.install, [up.port], seed=1)

    drill_one_machine(up.process, load, rounds=1)

    assert faults_found(load, hurry=True) == []


def test_after_kill_9_it_starts_again_with_nothing_lost_and_ctrl_c_leaves_nothing(up):
    count = "select (select count(*) from memories_turn), (select count(*) from characters_game)"
    before, password, family = up.install.query(count), up.printed("Password:"), descendants(up.process.pid)

    up.process.kill()
    up.start()

    assert (up.install.query(count), up.printed("Password:")) == (before, password)
    family |= descendants(up.process.pid)
    os.kill(up.process.pid, signal.SIGINT)
    assert up.process.wait(60) == 0
    wait_for(lambda: not family.keys() & living().keys(), "every process to end")
    socket.create_server(("127.0.0.1", up.port)).close()
