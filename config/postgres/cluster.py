"""One private cluster a home. Whoever needs it starts it, and the last to leave stops it."""

import fcntl
import hashlib
import os
import pwd
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from psycopg.conninfo import make_conninfo
from psycopg.pq import PGconn, Ping

from config.errors import SetupError
from config.home import is_root, make_home, require_space
from config.locks import locked, try_lock
from config.postgres.programs import program

USER = "jide"
DATABASE = "postgres"
RECOVERY_SECONDS = 600
# After a kill, the old server's processes take a moment to let go of the data.
RETRY_SECONDS = 10
# A socket's whole path must fit in 104 bytes, and PostgreSQL gives commas and quotes in it a meaning.
FIT_FOR_A_SOCKET = re.compile(r"[\w/.-]{1,85}", re.ASCII)

OPTIONS = {
    "listen_addresses": "",
    "max_connections": "200",
    "shared_buffers": "128MB",
    "timezone": "UTC",
    # Every query is small: compiling or splitting one costs more than running it.
    "jit": "off",
    # A prepared plan made while a table was small would otherwise go on scanning all of it after a large import.
    "enable_seqscan": "off",
    "autovacuum_naptime": "15s",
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


@dataclass
class Cluster:
    home: Path
    durable: bool = True
    _server: subprocess.Popen[bytes] | None = None

    @property
    def data(self) -> Path:
        return self.home / "postgres/data"

    @property
    def log(self) -> Path:
        return self.home / "postgres.log"

    @property
    def socket_folder(self) -> Path:
        folder = self.data.parent
        if FIT_FOR_A_SOCKET.fullmatch(str(folder)):
            return folder
        return Path("/tmp", f"jide-{hashlib.sha256(bytes(folder)).hexdigest()[:16]}")

    @property
    def conninfo(self) -> str:
        return make_conninfo(host=str(self.socket_folder), port=5432, user=USER, dbname=DATABASE)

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
        return self._ping() == Ping.OK

    def _ping(self) -> int:
        return PGconn.ping(self.conninfo.encode())

    def start(self) -> None:
        with locked(self.home / "postgres.lock"):
            if self._server:
                self._server.poll()  # until it is reaped, a dead server's id looks alive to the next one
            self._claim(self.data.parent)
            self._claim(self.socket_folder)
            if self.answers():
                return
            require_space(self.home)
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
        options = OPTIONS | {"unix_socket_directories": str(self.socket_folder)}
        if not self.durable:
            options |= {"fsync": "off", "synchronous_commit": "off", "full_page_writes": "off"}
        arguments = [f"--{name}={value}" for name, value in options.items()]
        command: list[str | Path] = [program("postgres"), "-D", self.data, *arguments]
        began = time.monotonic()
        while (state := self._ping()) != Ping.OK:
            absent = state != Ping.REJECT and (self._server is None or self._server.poll() is not None)
            if time.monotonic() - began > (RETRY_SECONDS if absent else RECOVERY_SECONDS):
                raise SetupError(f"PostgreSQL did not start: {self._last_complaint()}")
            if absent:
                self._server = self._spawn(*command)
            time.sleep(0.05)

    def _stop(self) -> None:
        if (self.data / "postmaster.pid").exists():
            self._spawn(program("pg_ctl"), "stop", "-D", self.data, "--mode=fast", "--silent").wait()
        if self._server:
            with suppress(subprocess.TimeoutExpired):
                self._server.wait(1)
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
