"""Where an install keeps its data and its downloads."""

import os
import secrets
import shutil
import tempfile
from pathlib import Path

from config.errors import SetupError
from config.locks import locked

LEAST_FREE_MB = 100


def is_root() -> bool:
    return os.geteuid() == 0


def home() -> Path:
    # Root's database runs as another user, who cannot enter root's own home folder.
    default = "/var/lib/jide" if is_root() else "~/.local/share/jide"
    return Path(os.environ.get("JIDE_HOME") or default).expanduser().resolve()


def programs() -> Path:
    default = "/var/cache/jide" if is_root() else "~/.cache/jide"
    return Path(os.environ.get("JIDE_CACHE") or default).expanduser().resolve()


def make_home(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def require_space(folder: Path, *, megabytes: int = LEAST_FREE_MB) -> None:
    if (free := shutil.disk_usage(folder).free // 2**20) < megabytes:
        raise SetupError(f"The disk that holds {folder} is full: {free} MB are free, and Jide needs {megabytes} MB.")


def stored_secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    if not path.exists():
        with locked(make_home(folder) / "secret_key.lock"):
            if not path.exists():
                write_private(path, secrets.token_urlsafe(48))
    return path.read_text().strip()


def write_private(path: Path, text: str) -> None:
    """All or nothing, and readable by its owner alone."""
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.touch(mode=0o600)
        with draft.open("w") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
