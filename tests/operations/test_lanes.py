from threading import Event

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
