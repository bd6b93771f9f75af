"""Prometheus metrics. Labels hold route patterns and game names, never anything of a player's."""

import os
from collections.abc import Iterator

from django.conf import settings
from django.db.models import Count, Min, Sum
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from memories.models import Tally, Turn

REQUESTS = Counter("jide_requests", "Requests answered.", ["route", "method", "status"])
LATENCY = Histogram(
    "jide_request_seconds",
    "Time until the response starts.",
    ["route", "method"],
    buckets=(0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30),
)


def count_request(*, route: str, method: str, status: int, seconds: float) -> None:
    REQUESTS.labels(route, method, status).inc()
    LATENCY.labels(route, method).observe(seconds)


class DatabaseCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        unread = Turn.objects.filter(state=Turn.State.UNREAD).aggregate(count=Count("id"), oldest=Min("arrived_at"))
        waited = (timezone.now() - unread["oldest"]).total_seconds() if unread["oldest"] else 0
        set_aside = Turn.objects.filter(state=Turn.State.SET_ASIDE).count()
        yield GaugeMetricFamily("jide_unread_turns", "Turns stored and not yet read.", unread["count"])
        yield GaugeMetricFamily("jide_oldest_unread_turn_seconds", "How long the oldest of them has waited.", waited)
        yield GaugeMetricFamily("jide_set_aside_turns", "Turns that failed every reading.", set_aside)

        tallies = CounterMetricFamily("jide_tally", "Memory and LLM activity.", labels=["game", "measure"])
        for game, measure, total in Tally.objects.values_list("game__name", "measure").annotate(total=Sum("count")):
            tallies.add_metric([game, measure], float(total))
        yield tallies


def scrape(request: HttpRequest) -> HttpResponse:
    token = settings.JIDE_METRICS_TOKEN
    if not token or not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}"):
        return HttpResponseNotFound()
    registry = CollectorRegistry()
    registry.register(DatabaseCollector())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)
    else:
        registry.register(REQUESTS)
        registry.register(LATENCY)
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
