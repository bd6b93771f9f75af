"""Give each pytest run a throwaway home and its own PostgreSQL, so that runs cannot touch real data or each other."""

import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from config.postgres.cluster import Cluster
from config.translations import compile_translations

# These only say where downloads come from and where they are kept.
KEPT_SETTINGS = {"JIDE_CACHE", "JIDE_CONDA_CHANNEL", "JIDE_MODEL_FOLDER", "JIDE_POSTGRES_FOLDER", "JIDE_READER_FOLDER"}

cleanup = ExitStack()

# Done on import, because pytest-django reads the settings before any hook runs.
home = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="jide-test-"))).resolve()
for name in list(os.environ):
    if name.startswith(("JIDE_", "CELERY_", "DATABASE_URL")) and name not in KEPT_SETTINGS:
        del os.environ[name]
os.environ["JIDE_HOME"] = str(home)
compile_translations()


@pytest.hookimpl(tryfirst=True)
def pytest_fixture_setup(fixturedef):
    if fixturedef.argname == "django_db_setup":
        cleanup.enter_context(Cluster(home, durable=False).running())


def pytest_unconfigure():
    cleanup.close()
