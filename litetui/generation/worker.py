"""The sampling process. It reads orders as JSON lines, and writes a line after each token."""

import json
import os
import signal
import sys
import time
from queue import SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING, Any, TextIO

from litetui.conversion.resolve import resolve
from litetui.errors import UserError, describe
from litetui.generation.sampling import Order
from litetui.processes import limit_spinning

if TYPE_CHECKING:
    from litetui.generation.writer import Writer


class _Superseded(Exception):
    pass


class _Server:
    def __init__(self, replies: TextIO) -> None:
        self._replies, self._orders = replies, SimpleQueue[dict[str, Any]]()
        self._latest = 0
        Thread(target=self._listen, daemon=True).start()

    def serve(self, name: str) -> None:
        try:
            path = resolve(name, lambda status: self._say(status=status))
            from litetui.generation.writer import Writer

            writer = Writer(path, name)
        except (UserError, OSError) as error:
            self._say(error=describe(error))
            return
        self._say(tuned=writer.is_tuned)
        while True:
            message = self._orders.get()
            self._fill(writer, message["number"], Order(**message["order"]))

    def _fill(self, writer: "Writer", number: int, order: Order) -> None:
        def go_on() -> None:
            if number != self._latest:
                raise _Superseded

        try:
            for samples in writer.write(order, go_on):
                self._say(number=number, samples=samples)
            self._say(number=number, done=True)
        except UserError as error:
            self._say(number=number, error=str(error))
        except _Superseded:
            pass

    def _say(self, **reply: object) -> None:
        self._replies.write(json.dumps(reply) + "\n")
        self._replies.flush()

    def _listen(self) -> None:
        # A reader of its own, since Python cannot exit while a thread holds the standard one.
        for message in map(json.loads, os.fdopen(os.dup(0), "rb")):
            self._latest = message["number"]
            if "order" in message:
                self._orders.put(message)
        # The parent is gone.
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(1)
        os._exit(1)


if __name__ == "__main__":
    # Whatever a library prints must not pass for a reply.
    channel = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    limit_spinning()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    _Server(channel).serve(sys.argv[1])
