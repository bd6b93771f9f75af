"""Schemathesis against the OpenAPI schema. Seeded, and longer with FUZZ_EXAMPLES=50."""

import os

import hypothesis
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections, transaction
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 2))


def test_no_route_fails_or_strays_from_its_schema(api, english, llm, request):
    turn = english.say("I live in Saltmarsh, and today I mended a net.")
    known = {"character": "wren", "player": "p1", "uid": english.memories()[0]["id"], "turn": turn}
    # As Django's test client does, so that the test's transaction outlives each request.
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
        request.addfinalizer(lambda signal=signal: signal.connect(close_old_connections))
    llm.default = "Aye."
    operations = [
        result.ok() for result in schemathesis.openapi.from_wsgi("/api/v1/schema", WSGIHandler()).get_all_operations()
    ]
    assert len(operations) > 40

    for operation in operations:
        cases = [operation.as_strategy(generation_mode=mode) for mode in GenerationMode]

        @hypothesis.settings(
            max_examples=EXAMPLES,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(case=hypothesis.strategies.one_of(cases), stray=hypothesis.strategies.integers(0, 4))
        def check(case, stray):
            if stray < 4:
                case.path_parameters = {name: known.get(name, value) for name, value in case.path_parameters.items()}
            with transaction.atomic():
                reply = case.call(headers={"Authorization": f"Bearer {api.key}"})
                transaction.set_rollback(True)
            case.validate_response(reply, checks=[not_a_server_error, response_schema_conformance])

        check()
