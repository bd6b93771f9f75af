import io
import os
import shutil
import socket
import sys
from collections.abc import Callable, Iterable
from copy import deepcopy
from functools import partial
from http.client import HTTPConnection, HTTPException
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from granian.constants import HTTPModes, Interfaces, RuntimeModes
from granian.log import LogLevels
from granian.server import mp

from config.errors import SetupError, one_line_errors
from config.services import process

# An open chat stream holds a thread but no connection. Threads are made as they are needed.
THREADS = 256
CONNECTIONS = 12
GRACE_SECONDS = 5
NO_BOND = 0
# A request gives up the GIL at every query, and by default may wait 5 ms to get it back each time.
SWITCH_SECONDS = 0.0005


def require_free_port(host: str, port: int) -> str:
    """Return the host's IP address. Granian shares its port, so it would not notice another Granian there."""
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        socket.create_server(address, family=family).close()
    except (socket.gaierror, UnicodeError) as error:
        raise SetupError(f"--host must be an address of this machine, and {host} is not known.") from error
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise SetupError(
            f"Cannot listen on {host} port {port}: {reason}. Choose another with --port or --host."
        ) from error
    return str(address[0])


def is_healthy(host: str, port: int) -> bool:
    link = HTTPConnection(host, port, timeout=2)
    try:
        link.request("GET", "/healthz")
        return link.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        link.close()


def share_metrics(port: int) -> None:
    """Let the web processes add up their counts through files. Must come before prometheus_client is imported."""
    counts = settings.JIDE_HOME / "metrics" / f"{socket.gethostname()}-{port}"
    shutil.rmtree(counts, ignore_errors=True)
    counts.mkdir(parents=True)
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(counts)


def web(*, host: str, port: int, processes: int) -> None:
    mp.WorkerProcess._spawn_method = process.START_METHOD
    server = mp.MPServer(
        "jide",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        workers=processes,
        blocking_threads=THREADS,
        runtime_mode=RuntimeModes.st,
        workers_kill_timeout=GRACE_SECONDS,
        log_level=LogLevels.error,
        log_dictconfig=deepcopy(settings.LOGGING),
    )
    # A process opens its socket only after this has returned, so no request reaches a cold one.
    server.serve(target_loader=partial(_load, os.getpid()), wrap_loader=False)


def _load(parent: int) -> Callable[..., Iterable[bytes]]:
    process.join(parent)
    from config.services.warm import load_bonds_in_play, warm
    from memories.remember import read_soon

    sys.setswitchinterval(SWITCH_SECONDS)
    process.use_pool(CONNECTIONS)
    handler = WSGIHandler()
    with one_line_errors():
        read_soon(NO_BOND)  # the first task is slow to send
        warm()
        load_bonds_in_play()
    return partial(_answer, handler)


def _answer(handler: WSGIHandler, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    if "HTTP_TRANSFER_ENCODING" in environ and not environ.get("CONTENT_LENGTH"):
        # Game engines often send chunks, and Django reads nothing of a body with no stated length.
        body = environ["wsgi.input"].read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        environ |= {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}
    response = handler(environ, start_response)
    if response.streaming:
        return response
    # As a list, Granian sends the head and the body in one write.
    response.close()
    return list(response)
