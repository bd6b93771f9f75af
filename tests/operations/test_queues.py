import socket
from threading import Event

import pytest
from kombu.exceptions import OperationalError

from config.celery import App
from config.services.worker import Lanes


def test_a_fresh_turn_is_read_while_every_slow_lane_is_full(settings):
    lanes, release, read = Lanes(limit=1), Event(), Event()

    def send(queue, work):
        request = {"delivery_info": {"routing_key": queue}}
        return lanes.apply_async(
            lambda *message: work(), ("task", "id", request), callback=bool, accept_callback=lambda *_: None
        )

    lanes.start()
    try:
        for queue in ("llm", "sweeps"):
            for _ in range(2 * settings.JIDE_LANES[queue]):
                send(queue, release.wait)
        send("turns", read.set)

        assert read.wait(30)
    finally:
        release.set()
        lanes.stop()


def test_a_broker_that_hangs_is_left_alone_for_a_while(read_settings):
    options = read_settings("services")["CELERY_BROKER_TRANSPORT_OPTIONS"]
    with socket.create_server(("127.0.0.1", 0)) as silent:
        app = App(broker=f"redis://127.0.0.1:{silent.getsockname()[1]}", set_as_current=False, fixups=[])
        app.conf.update(broker_transport_options=options, task_publish_retry=False)

        with pytest.raises(OperationalError, match="Timeout"):
            app.send_task("first")
        with pytest.raises(OperationalError, match="stopped answering"):
            app.send_task("second")
