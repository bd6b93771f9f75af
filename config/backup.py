"""Backups: one file holding a dump of the database and what is needed to read it."""

import logging
import os
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.db import Error, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Min
from django.utils import timezone
from django.utils.crypto import salted_hmac
from pydantic import BaseModel, ValidationError

from characters.models import Game
from config import schema
from config.errors import SetupError
from config.home import make_home, write_private
from config.postgres.connection import conninfo, require_direct, require_services_stopped
from config.postgres.programs import program
from memories.erase import ledger

logger = logging.getLogger(__name__)

DROP_TABLES = b"""
do $$ declare name text; begin
    for name in select tablename from pg_tables where schemaname = 'public' loop
        execute format('drop table public.%I cascade', name);
    end loop;
end $$;
"""


class Manifest(BaseModel):
    migrations: list[tuple[str, str]]
    # Erased turns are known by keyed hashes, so the data is only whole with its key.
    key_mark: str
    # Only a key that Jide generated travels with the data; one from the environment is the operator's to keep.
    secret_key: str | None


def backup_folder() -> Path:
    return Path(os.environ.get("JIDE_BACKUP_FOLDER") or settings.JIDE_HOME / "backups").expanduser().resolve()


def back_up(target: Path | None = None) -> tuple[Path, datetime]:
    """Returns the file, and when it must be gone."""
    require_direct()
    now = timezone.now()
    if target is None or target.is_dir():
        target = (target or backup_folder()) / f"jide-{now:%Y%m%d-%H%M%S}.backup"
    if target.exists():
        raise SetupError(f"{target} already exists.")
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    manifest = Manifest(
        migrations=list(MigrationRecorder(connection).applied_migrations()),
        key_mark=_key_mark(),
        secret_key=None if os.environ.get("JIDE_SECRET_KEY") else settings.SECRET_KEY,
    )
    # A nameless file, so that a killed backup leaves no copy behind that would never expire.
    with tempfile.TemporaryFile(dir=target.parent) as dump:
        _run("pg_dump", "--format=custom", "--exclude-schema=pgmq", "--no-comments", *_login(), stdout=dump)
        dump.seek(0)
        with open(target, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            try:
                with zipfile.ZipFile(file, "w") as archive:
                    archive.writestr("manifest.json", manifest.model_dump_json())
                    with archive.open("database.dump", "w", force_zip64=True) as member:
                        shutil.copyfileobj(dump, member)
                file.flush()
                os.fsync(file.fileno())
            except BaseException:
                target.unlink()
                raise
    expire_backups()
    return target, now + (_promised() or timedelta(days=Game().backup_days))


def expire_backups() -> None:
    """Delete what is older than the games tell their players."""
    try:
        backups = list(backup_folder().glob("jide-*.backup"))
        if backups and (promised := _promised()):
            for path in backups:
                if path.stat().st_mtime < (timezone.now() - promised).timestamp():
                    path.unlink(missing_ok=True)
    except (Error, OSError):
        logger.exception("Could not delete expired backups")


def restore(source: Path, *, ledgers: Sequence[Path] = ()) -> int:
    """Replace the database, all or nothing, then erase again what players have erased since. Returns how often."""
    require_services_stopped()
    with tempfile.TemporaryFile(dir=make_home(settings.JIDE_HOME)) as dump:
        manifest = _unpack(source, dump)
        _check(manifest)
        for path in ledgers:
            _merge_ledger(path)
        interrupted = _unfinished().exists()
        _unfinished().touch()
        connection.close()
        try:
            _load(dump)
        except SetupError:
            if not interrupted:
                _unfinished().unlink()
            raise
    if manifest.key_mark != _key_mark() and manifest.secret_key:
        write_private(settings.JIDE_HOME / "secret_key", manifest.secret_key)
        settings.SECRET_KEY = manifest.secret_key
    schema.migrate()
    erasures = ledger.replay()
    _unfinished().unlink()
    return erasures


def _unfinished() -> Path:
    return settings.JIDE_HOME / schema.RESTORING


def _promised() -> timedelta | None:
    """A backup holds every game, so the shortest promise binds it."""
    days = Game.objects.aggregate(days=Min("backup_days"))["days"]
    return None if days is None else timedelta(days=max(days, 1))


def _key_mark() -> str:
    return salted_hmac("jide.backup", "", algorithm="sha256").hexdigest()[:16]


def _unpack(source: Path, dump: IO[bytes]) -> Manifest:
    try:
        with zipfile.ZipFile(source) as archive, archive.open("database.dump") as member:
            shutil.copyfileobj(member, dump)
            dump.flush()
            dump.seek(0)
            return Manifest.model_validate_json(archive.read("manifest.json"))
    except (zipfile.BadZipFile, KeyError, ValidationError) as error:
        raise SetupError(f"{source} is not a whole Jide backup. Nothing was changed.") from error


def _check(manifest: Manifest) -> None:
    if set(manifest.migrations) - MigrationLoader(None).disk_migrations.keys():
        raise SetupError("This backup was made by a newer Jide. Upgrade first. Nothing was changed.")
    if manifest.key_mark != _key_mark() and (not manifest.secret_key or os.environ.get("JIDE_SECRET_KEY")):
        advice = "Unset JIDE_SECRET_KEY" if manifest.secret_key else "Set JIDE_SECRET_KEY to that key"
        raise SetupError(f"This backup was made with another secret key. {advice}. Nothing was changed.")


def _merge_ledger(path: Path) -> None:
    lines = path.read_bytes()
    with ledger.path().open("ab") as own:
        own.write(b"\n" + lines)


def _load(dump: IO[bytes]) -> None:
    """The commit is only sent once the whole dump has been, so any failure leaves the old data in place."""
    with tempfile.TemporaryFile(dir=settings.JIDE_HOME) as script:
        script.write(b"begin;" + DROP_TABLES)
        script.flush()
        _run("pg_restore", "--no-owner", "--no-privileges", "--file=-", stdin=dump, stdout=script)
        script.write(b"analyze; commit;")
        script.seek(0)
        _run("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse", *_login(), stdin=script)


def _login() -> list[str]:
    # The password goes through the environment, out of sight of `ps`.
    return ["--no-password", "--dbname", conninfo(password=None)]


def _run(name: str, *arguments: str, stdin: Any = subprocess.DEVNULL, stdout: Any = subprocess.DEVNULL) -> None:
    password = connection.settings_dict["PASSWORD"]
    environment = os.environ | ({"PGPASSWORD": password} if password else {})
    done = subprocess.run(
        [program(name), *arguments], stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, env=environment, text=True
    )
    if done.returncode:
        lines = done.stderr.splitlines()
        raise SetupError(f"{name} failed: {next((line for line in lines if 'error' in line.lower()), done.returncode)}")
