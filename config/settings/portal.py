"""The player's portal."""

CSRF_FAILURE_VIEW = "portal.pages.csrf_failure"
