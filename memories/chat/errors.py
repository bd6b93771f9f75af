"""Errors in OpenAI's shape."""

from typing import Any

from rest_framework.exceptions import APIException
from rest_framework.response import Response

from characters.api.base.errors import exception_handler

_TYPES = {401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error"}


class ChatError(APIException):
    """The message may quote the model's server, so it goes to the caller and never into a log."""

    def __init__(self, status: int, code: str, message: str, *, wait: int | None = None) -> None:
        super().__init__(message, code)
        # DRF sends `wait` as Retry-After.
        self.status_code, self.wait = status, wait


def openai_error(error: Exception, context: dict[str, Any]) -> Response | None:
    response = exception_handler(error, context)
    if response is not None:
        response.data = error_body(response.status_code, response.data)
    return response


def error_body(status: int, details: dict[str, Any]) -> dict[str, Any]:
    """`details` is DRF's: `detail`, or a list of reasons for each field."""
    if "detail" in details:
        message, field, code = details["detail"], None, getattr(details["detail"], "code", None)
    else:
        message = " ".join(f"{name}: {' '.join(reasons)}" for name, reasons in details.items())
        field, code = next(iter(details)), "invalid"
    kind = _TYPES.get(status, "invalid_request_error" if status < 500 else "server_error")
    return {"error": {"message": str(message), "type": kind, "param": field, "code": code}}
