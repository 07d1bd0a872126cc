"""`litetui serve`."""

import os
import signal
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import cache
from threading import Lock

import languages
from languages.record import Conditions
from litetui.cli.options import market_from
from litetui.cli.output import notice, result
from litetui.errors import UserError
from litetui.generation.generate import default_model
from litetui.generation.sampling import Model, open_model
from litetui.serving.server import Server


def main(arguments: Namespace) -> int:
    key = arguments.key or os.environ.get("LITETUI_API_KEY")
    conditions, opening = Conditions(market=market_from(arguments, announce=False)), Lock()
    with ExitStack() as stack:

        @cache
        def opened(name: str) -> Model:
            return stack.enter_context(closing(open_model(name, arguments.timeout)))

        def model_for(language: str) -> Model:
            with opening:
                return opened(arguments.model or default_model(language))

        try:
            server = Server(
                (arguments.bind, arguments.port), key, model_for, lambda _: conditions, notice
            )
        except OSError as error:
            raise UserError(
                f"cannot listen on {arguments.bind} port {arguments.port}: {error.strerror}"
            ) from error
        stack.enter_context(server)
        _open_first(model_for).wait_until_ready(notice)
        host = f"[{arguments.bind}]" if ":" in arguments.bind else arguments.bind
        result(f"http://{host}:{server.server_address[1]}/v1\n")
        notice(f"the models are {', '.join(languages.NAMES)}; Ctrl-C stops")
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            server.serve_forever()
    return 0


def _open_first(model_for: Callable[[str], Model]) -> Model:
    """So that a model which cannot work is refused now, and not at each request."""
    for language in languages.NAMES[:0:-1]:
        with suppress(UserError):
            return model_for(language)
    return model_for(languages.NAMES[0])
