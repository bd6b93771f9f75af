"""The guide's examples run as they are written, in order."""

import json
import re
import shlex
import subprocess
from pathlib import Path

from django.core.management import call_command

from memories.models import Turn

GUIDE = Path(__file__).parents[2].joinpath("docs/developers.md").read_text("utf-8")


def test_the_developers_guide(live_server, transactional_db, model, monkeypatch, tmp_path, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JIDE_URL", live_server.url)
    monkeypatch.setenv("no_proxy", "*")
    Path("chat.jsonl").write_text(json.dumps({"name": "Sam", "is_user": True, "mes": "I grew up on a barge."}))
    model.script("Two all.", "Not for you.", "Sleep well.")

    printed = []
    for language, code in re.findall(r"```(\w+)\n(.*?)```", GUIDE, re.DOTALL):
        if language == "console":
            call_command(*shlex.split(code.removeprefix("$ jide")))
        elif language == "python":
            exec(code, {})
        else:
            subprocess.run(["sh", "-ec", code], check=True)
        printed.append(capfd.readouterr().out)
        monkeypatch.setenv("JIDE_KEY", printed[0].split()[-1])

    _, _, _, recalled, _, by_curl, streamed, by_token, imported, link = printed
    assert "shellfish" in json.loads(recalled)["context"]
    assert "two games all" in model.prompt(0)
    assert json.loads(by_curl)["choices"][0]["message"]["content"] == "Two all."
    assert (streamed, by_token) == ("Not for you.", "Sleep well.\n")
    assert Turn.objects.get(external_id="t4:reply").place == "the inn"
    assert imported.startswith("1 stored")
    assert "/portal/" in json.loads(link)["url"]
