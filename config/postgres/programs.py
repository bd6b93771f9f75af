"""PostgreSQL and pgvector from conda-forge, fetched on first use."""

import asyncio
import os
import shutil
import sys
import tempfile
from pathlib import Path

from config.errors import SetupError
from config.home import programs, require_space
from config.locks import locked

MAJOR = 18
PACKAGES = [f"postgresql {MAJOR}.*", "pgvector >=0.8"]


def program(name: str) -> Path:
    return _installation() / "bin" / name


def _installation() -> Path:
    if folder := os.environ.get("JIDE_POSTGRES_FOLDER"):
        if not Path(folder, "bin/postgres").exists():
            raise SetupError(f"JIDE_POSTGRES_FOLDER is {folder}, which has no bin/postgres.")
        return Path(folder).resolve()
    prefix = programs() / f"postgresql-{MAJOR}"
    if not (prefix / "complete").exists():
        # Under root the programs run as another user, who must be able to read them.
        umask = os.umask(0o022)
        try:
            prefix.parent.mkdir(parents=True, exist_ok=True)
            with locked(prefix.with_suffix(".lock")):
                if not (prefix / "complete").exists():
                    _download(prefix)
        finally:
            os.umask(umask)
    return prefix


def _download(prefix: Path) -> None:
    require_space(prefix.parent, megabytes=400)
    print("Downloading PostgreSQL and pgvector (once)", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        with tempfile.TemporaryDirectory(dir=prefix.parent) as scratch:
            asyncio.run(_install(prefix, Path(scratch)))
    except Exception as error:
        raise SetupError(
            f"Could not download PostgreSQL ({' '.join(str(error).split())[:200]}). "
            "Set JIDE_CONDA_CHANNEL to a mirror of conda-forge, or JIDE_POSTGRES_FOLDER to a local copy."
        ) from error
    (prefix / "complete").touch()


async def _install(prefix: Path, scratch: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    records = await solve(
        [os.environ.get("JIDE_CONDA_CHANNEL") or "conda-forge"],
        PACKAGES,
        gateway=Gateway(cache_dir=scratch / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=scratch / "packages", execute_link_scripts=False)
