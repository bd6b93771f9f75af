"""The `jide` command: Django's management commands, with the embedded database running around them."""

import os
import sys
from contextlib import nullcontext

from django.core.management import execute_from_command_line

from config.errors import SetupError
from config.home import home
from config.postgres.cluster import Cluster


def main() -> None:
    try:
        with nullcontext() if os.environ.get("DATABASE_URL") else Cluster(home()).running():
            execute_from_command_line(sys.argv)
    except SetupError as error:
        sys.exit(f"jide: {error}")
