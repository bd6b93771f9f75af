import os
import shutil
import sys

import pytest

from benchmarks.faults import drill_several_machines, throwaway


@pytest.mark.skipif(
    not os.environ.get("CI") and not (sys.platform == "linux" and shutil.which("redis-server")),
    reason="This needs Linux, and redis-server on PATH.",
)
def test_two_webs_and_two_workers_read_every_turn_once_though_redis_stops():
    with throwaway() as install:
        load, faults = drill_several_machines(install, seed=2, rounds=1, hurry=True)

    assert faults == []
    assert load.statuses == {202}
