"""Jide is set up through the environment: see docs/settings.md."""

from config.settings.admin import *  # noqa: F403
from config.settings.api import *  # noqa: F403
from config.settings.core import *  # noqa: F403
from config.settings.portal import *  # noqa: F403
from config.settings.security import *  # noqa: F403
from config.settings.services import *  # noqa: F403
