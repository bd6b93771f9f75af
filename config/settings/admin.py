"""The admin: its look, its sidebar and its login."""

from datetime import timedelta
from typing import Any

from django.http import HttpRequest
from django.templatetags.static import static
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _

ADMIN_APPS = [
    "memories.playground",
    "unfold",
    "unfold.contrib.filters",
    "unfold.contrib.forms",
    "simple_history",
    "axes",
]
ADMIN_MIDDLEWARE = ["axes.middleware.AxesMiddleware"]

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
LOGIN_REDIRECT_URL = "admin:index"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# The pair, so that a stranger cannot lock out a name, nor one colleague a whole office.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_CALLABLE = "characters.admin.accounts.locked_out"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_VERBOSE = False

_SIDEBAR_GROUPS = [
    "characters.admin.navigation.design_groups",
    "memories.admin.navigation.sidebar_groups",
    "characters.admin.navigation.account_groups",
]


def _sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    return [group for source in _SIDEBAR_GROUPS for group in import_string(source)(request)]


UNFOLD = {
    "SITE_TITLE": _("Jide"),
    "SITE_HEADER": "Jide 记得",
    "SITE_SYMBOL": "auto_stories",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": lambda request: static("characters/icon.svg")}],
    "SHOW_LANGUAGES": True,
    "STYLES": [lambda request: static("characters/admin.css")],
    "SCRIPTS": [lambda request: static("characters/admin.js")],
    "SIDEBAR": {"navigation": _sidebar},
    "DASHBOARD_CALLBACK": "memories.admin.dashboard.dashboard_context",
    "COLORS": {
        "primary": {
            "50": "oklch(98% .014 181)",
            "100": "oklch(95% .045 181)",
            "200": "oklch(90% .08 181)",
            "300": "oklch(84% .11 181)",
            "400": "oklch(76% .125 182)",
            "500": "oklch(66% .115 183)",
            "600": "oklch(53% .095 185)",
            "700": "oklch(47% .082 187)",
            "800": "oklch(41% .07 188)",
            "900": "oklch(36% .058 189)",
            "950": "oklch(27% .044 192)",
        }
    },
}
