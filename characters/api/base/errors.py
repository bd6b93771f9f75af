from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.core.exceptions import ValidationError as Refusal
from django.http import Http404
from rest_framework import exceptions, serializers, views
from rest_framework.response import Response


class TooLarge(exceptions.APIException):
    status_code = 413
    default_detail = "The request body is too large."


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal):
        error = exceptions.ValidationError(serializers.as_serializer_error(error))
    elif isinstance(error, RequestDataTooBig):
        error = TooLarge()
    elif isinstance(error, Http404) and not error.args:
        error = exceptions.NotFound()
    return views.exception_handler(error, context)
