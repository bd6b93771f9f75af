import runpy
from pathlib import Path

import pytest

import config


@pytest.fixture
def read_settings(monkeypatch):
    """One settings module's values, as they would be with these environment variables."""

    def read(module, **environment):
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        values = runpy.run_path(str(Path(config.__file__).with_name("settings") / f"{module}.py"))
        return {name: value for name, value in values.items() if name.isupper()}

    return read
