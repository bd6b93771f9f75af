import errno
import shutil

import pytest

from config.errors import one_line_errors
from config.postgres.cluster import Cluster
from config.postgres.programs import program
from language.embedder.checkpoints import Checkpoint
from language.embedder.local import converted_model


def line_from(action):
    with pytest.raises(SystemExit) as stopped, one_line_errors():
        action()
    assert "\n" not in stopped.value.code
    return stopped.value.code


def test_a_failed_download_of_postgresql_names_the_way_round_it(monkeypatch, tmp_path):
    monkeypatch.delenv("JIDE_POSTGRES_FOLDER", raising=False)
    monkeypatch.setenv("JIDE_CACHE", str(tmp_path))
    monkeypatch.setenv("JIDE_CONDA_CHANNEL", (tmp_path / "no-such-mirror").as_uri())

    assert "JIDE_CONDA_CHANNEL" in line_from(lambda: program("postgres"))


def test_a_model_folder_that_is_missing_or_incomplete_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("JIDE_CACHE", str(tmp_path))

    assert f"{tmp_path}/gone does not exist" in line_from(lambda: converted_model(Checkpoint(f"{tmp_path}/gone")))
    assert "lacks config.json" in line_from(lambda: converted_model(Checkpoint(str(tmp_path))))


def test_a_full_disk_is_named_before_and_during_a_write(monkeypatch, tmp_path):
    def write():
        raise OSError(errno.ENOSPC, "No space left on device")

    usage = shutil.disk_usage(tmp_path)._replace(free=2**20)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)

    assert "is full: 1 MB" in line_from(Cluster(tmp_path).start)
    assert "disk is full" in line_from(write)


@pytest.mark.parametrize(
    ("module", "name", "value"),
    [
        ("security", "JIDE_PUBLIC_URL", "jide.example.com"),
        ("security", "JIDE_PUBLIC_URL", "https://example.com/jide"),
        ("services", "DATABASE_URL", "sqlite:///jide.db"),
        ("services", "DATABASE_URL", "not an address"),
        ("services", "JIDE_LOG_LEVEL", "loud"),
    ],
)
def test_a_bad_setting_is_named(read_settings, module, name, value):
    assert name in line_from(lambda: read_settings(module, **{name: value}))
