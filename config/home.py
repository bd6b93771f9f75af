"""Where an install keeps its data and its downloads."""

import os
import secrets
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from config.errors import SetupError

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
        with tempfile.NamedTemporaryFile("w", dir=make_home(folder)) as draft:
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):  # another process was first, and its key stands
                os.link(draft.name, path)
    return path.read_text().strip()
