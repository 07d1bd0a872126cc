"""A model behind an OpenAI-compatible URL, such as llama-server, Ollama or vLLM."""

import json
import os
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPException, HTTPResponse
from queue import Empty, SimpleQueue
from threading import Event, Semaphore, Thread
from time import monotonic
from typing import Any
from urllib.error import HTTPError
from urllib.parse import unquote, urlsplit
from urllib.request import Request, urlopen

from kit.machine import stop_if_set
from kit.text import excerpt
from litetui.errors import UserError
from litetui.files import MIB
from litetui.generation.card_prompt import Message, conversation, program_in
from litetui.generation.local import SECONDS_BETWEEN_LOOKS
from litetui.generation.sampling import Order, Sample

KEY_VARIABLE = "LITETUI_ENDPOINT_KEY"
DEFAULT_TIMEOUT = 60.0
# Room for a model that thinks aloud first.
_MOST_TOKENS = 2048
_LONGEST_REPLY = 4 * MIB
_AT_ONCE = 8
_SECONDS_BEFORE_SAYING_SO = 3


class Endpoint:
    is_tuned = False

    def __init__(self, url: str, timeout: float | None) -> None:
        """A `#name` at the end of `url` chooses among the server's models."""
        address, _, model = url.partition("#")
        try:
            parts = urlsplit(address)
        except ValueError as error:
            raise UserError(f"{excerpt(url)} is not a URL: {error}") from error
        if parts.username or parts.query:
            raise UserError(f"give the endpoint's plain address, and its key in {KEY_VARIABLE}")
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self.name, self._base = url, parts._replace(path=path).geturl()
        self._model, self._timeout = unquote(model), timeout or DEFAULT_TIMEOUT

    def wait_until_ready(self, report: Callable[[str], None]) -> None:
        self._model = self._model or self._only_model()

    def close(self) -> None:
        pass

    def sample(
        self, order: Order, report: Callable[[str], None], cancel: Event | None
    ) -> Generator[Sample, None, None]:
        # One request for each candidate, since many servers ignore `n`.
        news, over = SimpleQueue[Sample | UserError](), Event()
        Thread(target=self._start, args=(order, news, over), daemon=True).start()
        remaining, heard, has_said_so = order.count, monotonic(), False
        try:
            while remaining:
                stop_if_set(cancel)
                with suppress(Empty):
                    if isinstance(item := news.get(timeout=SECONDS_BETWEEN_LOOKS), UserError):
                        raise item
                    remaining, heard = remaining - item.ended, monotonic()
                    yield item
                if monotonic() - heard > self._timeout:
                    raise UserError(
                        f"{self._base} wrote nothing for {self._timeout:g} s (see --timeout)"
                    )
                if monotonic() - heard > _SECONDS_BEFORE_SAYING_SO and not has_said_so:
                    has_said_so = True
                    report(f"waiting for {self._base}")
        finally:
            over.set()

    def _start(self, order: Order, news: SimpleQueue[Sample | UserError], over: Event) -> None:
        def ask(number: int, messages: list[Message]) -> None:
            try:
                for sample in self._complete(order, number, messages):
                    if over.is_set():
                        break
                    news.put(sample)
            except UserError as error:
                news.put(error)
            finally:
                slots.release()

        slots = Semaphore(_AT_ONCE)
        try:
            self.wait_until_ready(lambda _: None)
        except UserError as error:
            news.put(error)
            return
        messages = conversation(order)
        for number in range(order.count):
            if slots.acquire() and not over.is_set():
                Thread(target=ask, args=(number, messages), daemon=True).start()
            else:
                return

    def _only_model(self) -> str:
        with self._asking("/models", None) as reply:
            names = [str(each["id"]) for each in json.loads(reply.read(_LONGEST_REPLY))["data"]]
        if len(names) != 1:
            listed = excerpt(", ".join(names), 200) or "none"
            raise UserError(f"choose a model, as in {self._base}#NAME; it has {listed}")
        return names[0]

    def _complete(self, order: Order, number: int, messages: list[Message]) -> Iterator[Sample]:
        body = {
            "model": self._model,
            "messages": messages,
            "temperature": order.temperature,
            "max_tokens": _MOST_TOKENS,
            "seed": (order.seed + number) % 2**31,
            "stream": True,
        }
        text, ending = "", None
        with self._asking("/chat/completions", body) as reply:
            for choice in (each for event in _events(reply) for each in event["choices"][:1]):
                part = choice.get("delta") or choice.get("message") or {}
                text += part.get("content") or ""
                ending = choice.get("finish_reason") or ("stop" if "message" in choice else ending)
                yield Sample(number, program_in(text))
        yield Sample(number, program_in(text), True, ending not in (None, "length"))

    @contextmanager
    def _asking(self, path: str, body: object) -> Iterator[HTTPResponse]:
        url = self._base + path
        try:
            request = Request(
                url,
                json.dumps(body).encode() if body else None,
                {"Content-Type": "application/json"},
            )
            if key := os.environ.get(KEY_VARIABLE):
                request.add_unredirected_header("Authorization", f"Bearer {key.strip()}")
            # Longer than ours, so that a queue at the server is no failure while others are served.
            with urlopen(request, timeout=_AT_ONCE * self._timeout) as reply:
                yield reply
        except HTTPError as error:
            hint = f"; set {KEY_VARIABLE}" * (error.code in (401, 403))
            said = excerpt(error.read(2000).decode(errors="replace").strip(), 200)
            raise UserError(f"{url} answered {error.code} ({said}){hint}") from error
        except (OSError, HTTPException) as error:
            raise UserError(f"cannot reach {url}: {getattr(error, 'reason', error)}") from error
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise UserError(f"{url} did not answer as an OpenAI-compatible server does") from error


def _events(reply: HTTPResponse) -> Iterator[Any]:
    if "event-stream" not in reply.headers.get("Content-Type", ""):
        yield json.loads(reply.read(_LONGEST_REPLY))
        return
    room = _LONGEST_REPLY
    while line := reply.readline(room):
        room -= len(line)
        if line.startswith(b"data:") and (data := line[5:].strip()) != b"[DONE]":
            if "error" in (event := json.loads(data)):
                raise UserError(f"the endpoint failed: {excerpt(str(event['error']), 200)}")
            yield event
