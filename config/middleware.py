import logging
import time
from collections.abc import Callable
from http import HTTPMethod

from django.conf import settings
from django.core.handlers.base import BaseHandler
from django.core.handlers.exception import convert_exception_to_response
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponseBase, JsonResponse

from config import metrics
from config.health import healthz

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponseBase]

API = "/api/v1/"
# Monitors call by IP address and over plain HTTP, so these skip the host check and the redirect to HTTPS.
PROBES: dict[str, Handler] = {"/healthz": healthz, "/metrics": metrics.scrape}


class Gate:
    """Answers monitors, turns away oversized bodies, and counts and logs the rest."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if probe := PROBES.get(request.path_info):
            return probe(request)
        if settings.SECURE_SSL_REDIRECT and not request.path_info.startswith(API):
            # A proxy that does not say how it was reached would otherwise be redirected for ever.
            request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        began = time.perf_counter()
        response = _too_large(request) or self.get_response(request)
        seconds = time.perf_counter() - began

        # The route's pattern, because the address itself holds ids, search words and sign-in tokens.
        route = request.resolver_match.route if request.resolver_match else "other"
        method = request.method if request.method in HTTPMethod.__members__ else "other"
        metrics.count_request(route=route, method=str(method), status=response.status_code, seconds=seconds)
        fields = {"method": method, "route": route, "status": response.status_code, "ms": round(seconds * 1000, 1)}
        logger.info("Request", extra={"fields": fields})
        return response


def _too_large(request: HttpRequest) -> HttpResponseBase | None:
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    length = str(request.META.get("CONTENT_LENGTH") or "")
    if length.isdecimal() and int(length) > limit:
        return JsonResponse({"detail": f"The request body is over the limit of {limit // 2**20} MB."}, status=413)
    return None


class ApiShortcut(BaseHandler):
    """Sends API calls straight to their view: the middleware below this one only serves pages."""

    def __init__(self, get_response: Handler) -> None:
        self._view_middleware: list = []
        self._template_response_middleware: list = []
        self._exception_middleware = [_database_away]
        self.api: Handler = convert_exception_to_response(self._get_response)  # type: ignore[attr-defined, assignment]
        self.pages = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        return self.api(request) if request.path_info.startswith(API) else self.pages(request)


def _database_away(request: HttpRequest, error: Exception) -> HttpResponseBase | None:
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    logger.error("The database is unavailable", exc_info=error, extra={"request": request})
    return JsonResponse({"detail": "The database is unavailable. Try again."}, status=503, headers={"Retry-After": "1"})
