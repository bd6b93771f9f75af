"""One JSON object a line, with nothing in it that a player could have written."""

import json
import logging
import sys
import threading
import traceback
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

OWN_PACKAGES = ("config", "portal", "memories", "characters", "language")
# Of the text that libraries put into their messages, only Celery's names for a task and its outcome are known safe.
SAFE_KEYS = ("name", "id", "description")


class WordlessFormatter(logging.Formatter):
    """Exceptions show their type and stack, never their message. Libraries' messages lose the text put into them."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": _message(record),
            **getattr(record, "fields", {}),
        }
        if route := getattr(getattr(getattr(record, "request", None), "resolver_match", None), "route", None):
            line["route"] = route
        if record.exc_info and record.exc_info[1]:
            line["errors"] = _errors(record.exc_info[1])
        return json.dumps(line, ensure_ascii=False)


def log_uncaught_errors() -> None:
    """Python's own hooks would print the exception's message."""
    logger = logging.getLogger(__name__)
    sys.excepthook = lambda kind, error, stack: logger.critical("Uncaught error", exc_info=error)
    threading.excepthook = lambda caught: logger.critical("Uncaught error", exc_info=caught.exc_value)
    sys.unraisablehook = lambda caught: logger.error("Ignored error", exc_info=caught.exc_value)


def _message(record: logging.LogRecord) -> str:
    trusted = record.name.partition(".")[0] in OWN_PACKAGES
    # Django's security loggers pass an exception's text as the message itself.
    if not isinstance(record.msg, str) or record.name.startswith("django.security"):
        return "Suspicious request" if isinstance(record.msg, str) else type(record.msg).__name__
    if not record.args:
        return record.msg
    values: Any
    if isinstance(record.args, Mapping):
        values = {key: _safe(value, trusted or key in SAFE_KEYS) for key, value in record.args.items()}
    else:
        values = tuple(_safe(value, trusted) for value in record.args)
    try:
        return record.msg % values
    except (TypeError, ValueError, KeyError):  # logging would print the raw values in its own complaint
        return record.msg


def _safe(value: object, trusted: bool) -> object:
    if isinstance(value, BaseException):
        return type(value).__name__
    return value if trusted or isinstance(value, int | float) else "…"


def _errors(error: BaseException | None) -> list[dict[str, Any]]:
    chain: list[BaseException] = []
    while error and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return [
        {
            "type": f"{type(link).__module__}.{type(link).__qualname__}",
            "stack": [
                f"{frame.f_globals.get('__name__')}:{number} {frame.f_code.co_name}"
                for frame, number in traceback.walk_tb(link.__traceback__)
            ],
        }
        for link in chain
    ]
