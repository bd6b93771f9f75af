from typing import Any

from django.http import HttpRequest


def sidebar_groups(request: HttpRequest) -> list[dict[str, Any]]:
    return []
