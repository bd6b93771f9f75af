"""What `jide up` makes once, and what it tells the operator."""

import os
import secrets
import sys
from multiprocessing.connection import Connection

from django.conf import settings
from django.contrib.auth.models import User

from config import schema
from config.credentials import Credentials
from config.demo import add_demo, demo_lines
from config.services.warm import warm

ADMIN = "admin"


def prepare(*, url: str, demo: bool, reply: Connection) -> None:
    """Runs in a child, since the models' threads must stay out of the process that forks the others."""
    if schema.is_empty():
        print("Creating the database", file=sys.stderr)
    schema.migrate()
    schema.require_usable()
    warm()
    lines = [f"Jide is running. Its data is in {settings.JIDE_HOME}. Ctrl-C stops it.", ""]
    lines += [f"API docs: {url}/api/v1/docs", f"Admin:    {url}/admin/", *_admin_lines(repeat=demo)]
    if demo:
        # This process only: the demo must not spend the operator's tokens.
        os.environ.pop("JIDE_LLM_URL", None)
        add_demo()
        lines += demo_lines(url)
    else:
        lines += ["", "Get an API key with: jide key GAME"]
    reply.send("\n".join(lines))


def _admin_lines(*, repeat: bool) -> list[str]:
    """Outside the demo, the password is printed only when it is made: a server's output goes to its logs."""
    saved = Credentials.load()
    if made := not User.objects.filter(is_superuser=True).exists() and not User.objects.filter(username=ADMIN).exists():
        saved.password = secrets.token_hex(10)
        user = User(username=ADMIN, is_staff=True, is_superuser=True)
        user.set_password(saved.password)
        saved.password_hash = user.password
        saved.save()
        user.save()
    if not User.objects.filter(username=ADMIN, password=saved.password_hash).exists():
        return []
    return [f"User:     {ADMIN}", f"Password: {saved.password if made or repeat else f'in {Credentials.path()}'}"]
