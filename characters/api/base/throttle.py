import time
from typing import Any

from django.conf import settings
from django.core.cache import cache
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from characters.api.base.auth import Caller

MINUTE = 60


class CallerThrottle(BaseThrottle):
    """One counter a minute. DRF's own throttles keep a list of every call, which is slow at these rates."""

    def allow_request(self, request: Request, view: Any) -> bool:
        caller = request.auth
        if not isinstance(caller, Caller):
            return True
        limit = settings.JIDE_TOKEN_RATE if caller.bond_uid else settings.JIDE_KEY_RATE
        counter = f"rate:{caller.bond_uid or caller.key_id}:{int(time.time() // MINUTE)}"
        try:
            return cache.incr(counter) <= limit
        except ValueError:
            cache.add(counter, 1, 2 * MINUTE)
            return True

    def wait(self) -> float:
        return MINUTE - time.time() % MINUTE
