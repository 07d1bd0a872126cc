"""`litetui serve`."""

import os
import signal
from argparse import Namespace
from contextlib import ExitStack, closing, suppress

import languages
from languages.record import Conditions
from litetui.cli.options import market_from
from litetui.cli.output import notice, result
from litetui.cli.progress import Progress
from litetui.errors import UserError
from litetui.generation.sampling import open_model
from litetui.serving.server import Server


def main(arguments: Namespace) -> int:
    key = arguments.key or os.environ.get("LITETUI_API_KEY")
    conditions = Conditions(market=market_from(arguments, announce=False))
    with ExitStack() as stack:
        model = stack.enter_context(closing(open_model(arguments.model, arguments.timeout)))
        try:
            server = Server((arguments.bind, arguments.port), key, model, conditions, notice)
        except OSError as error:
            raise UserError(
                f"cannot listen on {arguments.bind} port {arguments.port}: {error.strerror}"
            ) from error
        stack.enter_context(server)
        # So that a model which cannot work is refused now, and not at each request.
        with closing(Progress("loading")) as progress:
            model.wait_until_ready(progress.mention)
        host = f"[{arguments.bind}]" if ":" in arguments.bind else arguments.bind
        result(f"http://{host}:{server.server_address[1]}/v1\n")
        notice(f"the models are {', '.join(languages.NAMES)}; Ctrl-C stops")
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            server.serve_forever()
    return 0
