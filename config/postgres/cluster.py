"""One private cluster a home. Whoever needs it starts it, and the last to leave stops it."""

import fcntl
import hashlib
import os
import pwd
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import psycopg

from config.errors import SetupError
from config.home import is_root, make_home
from config.locks import locked, try_lock
from config.postgres.programs import program

USER = "jide"
DATABASE = "postgres"
START_SECONDS = 120
# A socket's whole path must fit in 104 bytes on macOS.
LONGEST_SOCKET_FOLDER = 85

OPTIONS = {
    "listen_addresses": "",
    "max_connections": "100",
    "shared_buffers": "128MB",
    "timezone": "UTC",
    # Every query is small: compiling or splitting one costs more than running it.
    "jit": "off",
    "max_parallel_workers_per_gather": "0",
    "random_page_cost": "1.1",
    "io_method": "sync",
    # An error's message, detail and statement can all quote a player, so only the server's own troubles are logged.
    "log_min_messages": "fatal",
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_statement": "none",
    "log_parameter_max_length": "0",
}


@dataclass(frozen=True)
class Cluster:
    home: Path
    durable: bool = True

    @property
    def data(self) -> Path:
        return self.home / "postgres/data"

    @property
    def log(self) -> Path:
        return self.home / "postgres.log"

    @property
    def socket_folder(self) -> Path:
        folder = self.data.parent
        # PostgreSQL reads a comma as the end of the path.
        if len(bytes(folder)) > LONGEST_SOCKET_FOLDER or "," in str(folder):
            return Path("/tmp", f"jide-{hashlib.sha256(bytes(folder)).hexdigest()[:16]}")
        return folder

    @property
    def conninfo(self) -> str:
        return psycopg.conninfo.make_conninfo(host=str(self.socket_folder), port=5432, user=USER, dbname=DATABASE)

    @contextmanager
    def running(self) -> Iterator[None]:
        with (make_home(self.home) / "postgres.users").open("a") as users:
            fcntl.flock(users, fcntl.LOCK_SH)
            try:
                self.start()
                yield
            finally:
                with locked(self.home / "postgres.lock"):
                    fcntl.flock(users, fcntl.LOCK_UN)
                    if try_lock(users):
                        self._stop()

    def answers(self) -> bool:
        return psycopg.pq.PGconn.ping(self.conninfo.encode()) == psycopg.pq.Ping.OK

    def start(self) -> None:
        with locked(self.home / "postgres.lock"):
            self._claim(self.data.parent)
            self._claim(self.socket_folder)
            if self.answers():
                return
            if not self.data.exists():
                self._create()
            self._launch()

    @cached_property
    def _owner(self) -> pwd.struct_passwd | None:
        """Whom root runs the server as, since PostgreSQL refuses root."""
        if not is_root():
            return None
        if self.data.exists() and (uid := self.data.stat().st_uid):
            return pwd.getpwuid(uid)
        with suppress(KeyError):
            return pwd.getpwnam("postgres")
        return pwd.getpwnam("nobody")

    def _claim(self, folder: Path) -> None:
        """Anyone who can enter the socket's folder can connect, so it must be ours alone."""
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
        if folder.is_symlink() or found.st_uid not in (os.geteuid(), self._owner and self._owner.pw_uid):
            raise SetupError(f"{folder} belongs to another user.")
        folder.chmod(0o700)
        if self._owner:
            os.chown(folder, self._owner.pw_uid, self._owner.pw_gid)
            os.chown(self.home, -1, self._owner.pw_gid)
            self.home.chmod(self.home.stat().st_mode | 0o010)

    def _spawn(self, *command: str | Path) -> subprocess.Popen[bytes]:
        owner = self._owner
        if owner:
            for path in (self.home, Path(command[0])):
                if closed := next((folder for folder in path.parents if not _can_enter(owner, folder)), None):
                    raise SetupError(
                        f"PostgreSQL cannot run as root, and its user {owner.pw_name} cannot enter {closed}. "
                        "Put JIDE_HOME and JIDE_CACHE elsewhere, or run Jide as an ordinary user."
                    )
        with self.log.open("ab") as log:
            return subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.data.parent,
                env={"PATH": os.defpath, "LC_ALL": "C"},
                # Ctrl-C must not reach the server before its clients have finished.
                start_new_session=True,
                user=owner and owner.pw_uid,
                group=owner and owner.pw_gid,
                extra_groups=[] if owner else None,
            )

    def _create(self) -> None:
        draft = self.data.with_name("draft")
        shutil.rmtree(draft, ignore_errors=True)
        locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        speed = [] if self.durable else ["--no-sync"]
        if self._spawn(program("initdb"), "-D", draft, "-U", USER, "--auth=trust", *locale, *speed).wait():
            raise SetupError(f"Could not create the database: {self._last_complaint()}")
        draft.rename(self.data)

    def _launch(self) -> None:
        options = OPTIONS | {"unix_socket_directories": '"{}"'.format(str(self.socket_folder).replace('"', '""'))}
        if not self.durable:
            options |= {"fsync": "off", "synchronous_commit": "off", "full_page_writes": "off"}
        arguments = [f"--{name}={value}" for name, value in options.items()]
        server = self._spawn(program("postgres"), "-D", self.data, *arguments)
        deadline = time.monotonic() + START_SECONDS
        while not self.answers():
            if server.poll() is not None or time.monotonic() > deadline:
                raise SetupError(f"PostgreSQL did not start: {self._last_complaint()}")
            time.sleep(0.02)

    def _stop(self) -> None:
        if self.answers():
            self._spawn(program("pg_ctl"), "stop", "-D", self.data, "--mode=fast", "--silent").wait()
        if self.socket_folder != self.data.parent:
            with suppress(OSError):
                self.socket_folder.rmdir()

    def _last_complaint(self) -> str:
        lines = self.log.read_text(errors="replace").splitlines()
        return next((line for line in reversed(lines) if "FATAL" in line or "error" in line), f"see {self.log}")


def _can_enter(user: pwd.struct_passwd, folder: Path) -> bool:
    found = folder.stat()
    bit = 0o100 if found.st_uid == user.pw_uid else 0o010 if found.st_gid == user.pw_gid else 0o001
    return bool(found.st_mode & bit)
