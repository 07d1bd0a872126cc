"""The HTTP side: who may ask, how much, and how many may wait."""

import ipaddress
import json
import secrets
import select
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Semaphore
from typing import Any
from urllib.parse import urlsplit

from kit import Cancelled
from languages.record import Conditions
from litetui.errors import UserError
from litetui.generation.candidates import overall_verdict
from litetui.generation.generate import generate
from litetui.generation.sampling import Model
from litetui.serving import chat
from litetui.serving.chat import Json, Refusal

MAX_BODY_BYTES = 256 << 10
MAX_WAITING = 8
_MOST_CONNECTIONS, _SECONDS_TO_SEND = 64, 20
# Past this, a body is not even read to be thrown away, and the client may see a reset.
_MOST_DISCARDED = 16 << 20


def is_loopback(host: str | None) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host or "").is_loopback
    return host == "localhost"


class Server(ThreadingHTTPServer):
    request_queue_size = _MOST_CONNECTIONS

    def __init__(
        self,
        address: tuple[str, int],
        key: str | None,
        model: Model,
        conditions: Conditions,
        log: Callable[[str], None],
    ) -> None:
        if not (key or is_loopback(address[0])):
            raise UserError(
                f"others could reach {address[0]}, so it needs a key: set LITETUI_API_KEY"
            )
        self.address_family = socket.AF_INET6 if ":" in address[0] else socket.AF_INET
        self.key, self.model, self.conditions, self.log = key, model, conditions, log
        self.places, self._connections = Semaphore(1 + MAX_WAITING), Semaphore(_MOST_CONNECTIONS)
        super().__init__(address, _Handler)

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return self._connections.acquire(blocking=False)

    def finish_request(self, request: Any, client_address: Any) -> None:
        try:
            # A client that hangs up is no fault of ours.
            with suppress(OSError, Cancelled):
                super().finish_request(request, client_address)
        finally:
            self._connections.release()


class _HungUp(Event):
    """Set once the client has gone, so that nothing is generated for nobody."""

    def __init__(self, connection: socket.socket) -> None:
        super().__init__()
        self._connection = connection

    def is_set(self) -> bool:
        is_readable = select.select([self._connection], [], [], 0)[0]
        return bool(is_readable) and not self._connection.recv(1, socket.MSG_PEEK)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = _SECONDS_TO_SEND

    def do_GET(self) -> None:
        with self._answering():
            path, models = self._path(), chat.model_list()
            named = {f"/v1/models/{each['id']}": each for each in models["data"]}
            if path != "/v1/models" and path not in named:
                raise Refusal(HTTPStatus.NOT_FOUND, "try /v1/models or /v1/chat/completions")
            self._send(HTTPStatus.OK, json.dumps(named.get(path, models)))

    def do_POST(self) -> None:
        with self._answering():
            content = self._content()
            if self._path() != "/v1/chat/completions":
                raise Refusal(HTTPStatus.NOT_FOUND, "try /v1/chat/completions")
            body = _parsed(content)
            if not self.server.places.acquire(blocking=False):
                raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, f"{MAX_WAITING} requests are waiting")
            try:
                self._complete(body)
            finally:
                self.server.places.release()

    def log_message(self, format: str, *arguments: Any) -> None:
        self.server.log(format % arguments)

    def _complete(self, body: Json) -> None:
        conditions = replace(self.server.conditions, cancel=_HungUp(self.connection))
        request = chat.request_of(body, conditions)
        try:
            best_first = generate(self.server.model, request, conditions)
        except UserError as error:
            raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, str(error)) from error
        if not (passed := [each for each in best_first if each.passed][: request.wanted]):
            miss = best_first[0].source
            raise Refusal(
                HTTPStatus.UNPROCESSABLE_ENTITY, overall_verdict(best_first), nearest_miss=miss
            )
        if body.get("stream"):
            events = [*map(json.dumps, chat.chunks(request, passed)), "[DONE]"]
            self._send(
                HTTPStatus.OK, "".join(f"data: {each}\n\n" for each in events), "text/event-stream"
            )
        else:
            self._send(HTTPStatus.OK, json.dumps(chat.completion(request, passed)))

    def _path(self) -> str:
        """Refuses whoever may not ask."""
        key, origin = self.server.key, self.headers.get("Origin")
        if origin is not None and not is_loopback(_host_in(origin)):
            raise Refusal(HTTPStatus.FORBIDDEN, "requests from web pages are refused")
        if key:
            given = self.headers.get("Authorization", "").encode("latin-1", "replace")
            if not secrets.compare_digest(given, f"Bearer {key}".encode()):
                raise Refusal(HTTPStatus.UNAUTHORIZED, "the key is missing or wrong")
        elif not is_loopback(_host_in(f"//{self.headers.get('Host', 'localhost')}")):
            # A web page can point its own name at this machine.
            raise Refusal(HTTPStatus.FORBIDDEN, "ask for this server as localhost or 127.0.0.1")
        return self.path.partition("?")[0].rstrip("/")

    def _content(self) -> bytes:
        length = self.headers.get("Content-Length", "")
        if not (length.isascii() and length.isdecimal() and len(length) < 20):
            raise Refusal(HTTPStatus.LENGTH_REQUIRED, "give a Content-Length")
        if int(length) > MAX_BODY_BYTES:
            if int(length) <= _MOST_DISCARDED:
                self.rfile.read(int(length))
            raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "a request may be 256 KiB")
        return self.rfile.read(int(length))

    @contextmanager
    def _answering(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self._send(refusal.status, json.dumps(refusal.body))

    def _send(self, status: HTTPStatus, text: str, kind: str = "application/json") -> None:
        content = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)


def _parsed(content: bytes) -> Json:
    with suppress(ValueError, RecursionError):
        if isinstance(body := json.loads(content), dict):
            return body
    raise Refusal(HTTPStatus.BAD_REQUEST, "the body must be a JSON object")


def _host_in(url: str) -> str | None:
    with suppress(ValueError):
        return urlsplit(url).hostname
    return None
