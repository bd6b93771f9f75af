import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.db.models import Count

from memories.models import Excerpt, Turn
from tests.play import Api, on_day

WRITERS, TURNS_EACH = 16, 2
THINGS = ["gate", "kettle", "ladder", "wheel", "fence", "oar", "clock", "stove"]


@pytest.mark.django_db(transaction=True)
def test_many_writers_beside_consolidation_and_erasing(api, english):
    def write(play, dice, number):
        for turn in range(TURNS_EACH):
            line = {"id": f"{number}.{turn}", "speaker": "player", "at": on_day(turn)}
            line["text"] = f"I fixed your {dice.choice(THINGS)} for you, job {number}{turn}00."
            for _ in range(2):  # as a game that retries
                yield play.send("POST", "/turns", {"turns": [line], "wait": dice.random() < 0.5})
            yield play.send("POST", "/recall", {"text": "What did I fix?"})

    def tidy(play, dice, number):
        for _ in range(5):
            yield play.send("POST", "/consolidate", {})
            for memory in [memory for memory in play.memories() if len(memory["sources"]) == 1][-1:]:
                yield play.send("DELETE", f"/memories/{memory['id']}")

    def run(job, number):
        try:
            play = Api(api.game, api.key).play("wren", "p1")
            return {reply.status_code for reply in job(play, random.Random(number), number)}
        finally:
            connection.close()

    jobs = [write] * WRITERS + [tidy] * 2
    with ThreadPoolExecutor(len(jobs)) as pool:
        statuses = set().union(*pool.map(run, jobs, range(len(jobs))))
    english.consolidate()

    assert statuses <= {200, 202, 204, 404} and not Turn.objects.exclude(state="read").exists()
    events = Excerpt.objects.filter(memory__kind="event").values("turn", "start").annotate(copies=Count("pk"))
    assert events.exists() and not events.filter(copies__gt=1).exists()
