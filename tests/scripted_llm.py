"""An OpenAI-compatible server on loopback that says what a test tells it to."""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpcore2
import pytest

MODEL = "scripted"
KEY = "scripted-key"
USAGE = {"prompt_tokens": 30, "completion_tokens": 12, "total_tokens": 42}

# Each test makes a client, which would read all the system's certificates again.
shared_ssl_context = cache(httpcore2.default_ssl_context)


@dataclass
class Reply:
    # With an error status, the error's message.
    content: str | None = ""
    status: int = 200
    finish_reason: str = ""
    # (name, arguments) pairs.
    tool_calls: list = field(default_factory=list)
    headers: dict = field(default_factory=dict)
    # Seconds before the reply starts, and between the pieces of a stream.
    delay: float = 0
    pause: float = 0
    # How a stream divides the content. By default, four characters at a time.
    pieces: list | None = None
    # The connection drops after this many pieces of a stream.
    break_after: int | None = None
    # Sent in place of a completion, piece by piece, with `pause` between.
    raw: list | None = None

    def calls(self):
        return [
            {
                "index": n,
                "id": f"call_{n}",
                "type": "function",
                "function": {"name": name, "arguments": json.dumps(args)},
            }
            for n, (name, args) in enumerate(self.tool_calls)
        ]

    def ending(self):
        return self.finish_reason or ("tool_calls" if self.tool_calls else "stop")


class ScriptedLlm(ThreadingHTTPServer):
    """A reply is a Reply, a string, a dict to send as JSON, or a function from the request's body to one of those."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        # The bodies and the headers of the completion requests so far.
        self.requests = []
        self.headers = []
        # Given once the script has run out.
        self.default = Reply("Nothing more is scripted.", status=503)
        self.closing = threading.Event()
        self._script = deque()

    def script(self, *replies):
        self._script.extend(replies)

    def prompt(self, number=-1):
        """The text of all the messages of one request."""
        return "\n".join(str(message.get("content")) for message in self.requests[number]["messages"])

    def reply_to(self, body):
        reply = self._script.popleft() if self._script else self.default
        if callable(reply):
            reply = reply(body)
        if isinstance(reply, dict):
            reply = json.dumps(reply, ensure_ascii=False)
        return Reply(reply) if isinstance(reply, str) else reply


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.send_json({"object": "list", "data": [{"id": MODEL, "object": "model", "created": 0, "owned_by": "test"}]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        self.server.headers.append(self.headers)
        reply = self.server.reply_to(body)
        self.server.closing.wait(reply.delay)
        with suppress(ConnectionError):
            if reply.raw is not None:
                self.send_pieces(reply.raw, reply, "application/json")
            elif reply.status != 200:
                self.send_json({"error": {"message": reply.content, "type": "scripted"}}, reply.status, reply.headers)
            elif body.get("stream"):
                self.send_pieces(events(reply, body), reply, "text/event-stream")
            else:
                self.send_json(completion(reply), headers=reply.headers)

    def send_json(self, value, status=200, headers=None):
        data = json.dumps(value).encode()
        self.start(status, {"Content-Type": "application/json", "Content-Length": len(data), **(headers or {})})
        self.wfile.write(data)

    def send_pieces(self, pieces, reply, content_type):
        self.start(reply.status, {"Content-Type": content_type, "Transfer-Encoding": "chunked", **reply.headers})
        for number, piece in enumerate([*pieces, ""]):
            if number == reply.break_after:
                return
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece.encode()), piece.encode()))
            self.server.closing.wait(reply.pause)

    def start(self, status, headers):
        self.send_response(status)
        for name, value in {**headers, "Connection": "close"}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *args):
        pass


def envelope(kind, choices, **more):
    return {"id": "chatcmpl-1", "object": kind, "created": 0, "model": MODEL, "choices": choices, **more}


def completion(reply):
    message = {"role": "assistant", "content": reply.content}
    if reply.tool_calls:
        message |= {"content": reply.content or None, "tool_calls": reply.calls()}
    return envelope("chat.completion", [{"index": 0, "message": message, "finish_reason": reply.ending()}], usage=USAGE)


def events(reply, body):
    text = reply.content or ""
    pieces = reply.pieces or [text[start : start + 4] for start in range(0, len(text), 4)]
    deltas = [{"content": piece} for piece in pieces] + [{"tool_calls": [call]} for call in reply.calls()] + [{}]
    deltas[0] = {"role": "assistant", **deltas[0]}
    choices = [{"index": 0, "delta": delta, "finish_reason": None} for delta in deltas]
    choices[-1]["finish_reason"] = reply.ending()
    chunks = [envelope("chat.completion.chunk", [choice]) for choice in choices]
    if (body.get("stream_options") or {}).get("include_usage"):
        chunks.append(envelope("chat.completion.chunk", [], usage=USAGE))
    return [f"data: {json.dumps(chunk)}\n\n" for chunk in chunks] + ["data: [DONE]\n\n"]


@pytest.fixture
def llm(monkeypatch):
    """A running ScriptedLlm, named by the environment, with the pauses between retries cut short."""
    with ScriptedLlm() as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        for name, value in {"URL": server.url, "MODEL": MODEL, "KEY": KEY}.items():
            monkeypatch.setenv(f"JIDE_LLM_{name}", value)
        monkeypatch.setattr("language.llm.client.FIRST_PAUSE_SECONDS", 0.002)
        monkeypatch.setattr(httpcore2, "default_ssl_context", shared_ssl_context)
        yield server
        server.closing.set()
        server.shutdown()
