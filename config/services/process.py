"""Child processes.

They are forked from a parent that has loaded the code and the dictionaries, so that all share one copy.
"""

import ctypes
import gc
import multiprocessing
import os
import platform
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

import django
from django.db import connection
from django.utils.module_loading import import_string

from config.errors import one_line_errors
from config.logs import log_uncaught_errors
from config.postgres.connection import SERVICE_NAME

# macOS's system libraries do not survive a fork.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
context: Any = multiprocessing.get_context(START_METHOD)

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# glibc's options. Left alone, it gives busy threads heaps of their own and soon takes even 32 MB from a heap, and each
# keeps the most that it ever held. These sizes still leave the encoders' buffers there.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
HEAP_LIMITS = {M_ARENA_MAX: 2, M_MMAP_THRESHOLD: 6 * 2**20, M_TRIM_THRESHOLD: 16 * 2**20}
# More than a request makes, most of which are freed before the collector would look.
COLLECT_AFTER_OBJECTS = 10_000


def start(target: str, **arguments: Any) -> BaseProcess:
    """Run the function with this dotted name in a process group of its own, out of reach of the terminal's Ctrl-C."""
    connection.close()
    process = context.Process(target=_run, args=(target, os.getpid(), arguments))
    process.start()
    return process


def _run(target: str, parent: int, arguments: dict[str, Any]) -> None:
    os.setpgid(0, 0)
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    with suppress(OSError):  # what `top` shows, on Linux
        Path("/proc/self/comm").write_text(f"jide {target.rpartition('.')[2]}")
    join(parent)
    try:
        with one_line_errors():
            function: Callable[..., None] = import_string(target)
            function(**arguments)
    except Exception as error:  # multiprocessing would print its message
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(1)


def join(parent: int) -> None:
    """The first thing that a child does. It ends with its parent, even one that is killed outright."""

    def follow() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
    if START_METHOD == "spawn":
        django.setup()
    log_uncaught_errors()


def use_pool(size: int) -> None:
    """However many threads there are, they share this many connections and hold one only while they work."""
    connection.close()
    connection.settings_dict["OPTIONS"] |= {
        "application_name": SERVICE_NAME,
        # A short reconnect_timeout keeps the pool's back-off from outlasting an outage.
        "pool": {"min_size": 1, "max_size": size, "timeout": 10, "max_idle": 60, "reconnect_timeout": 2},
    }


def limit_heaps() -> None:
    if platform.libc_ver()[0] == "glibc":
        for option, value in HEAP_LIMITS.items():
            ctypes.CDLL(None).mallopt(option, value)


def settle_memory() -> None:
    """Free what loading left over, and keep the collector off the rest: it would stall requests and unshare it."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(COLLECT_AFTER_OBJECTS)
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
