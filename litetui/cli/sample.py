"""`litetui sample`."""

import sys
from argparse import Namespace
from contextlib import closing

import languages
from languages.record import Conditions
from litetui.cli.generate import ProgressListener, request_from
from litetui.cli.output import result_json
from litetui.cli.progress import Progress
from litetui.errors import UserError
from litetui.generation.generate import first_order, samples
from litetui.generation.prompt import VARIED_TEMPERATURE
from litetui.generation.sampling import open_model
from litetui.scoring.requests import numbered, pool_requests


def main(arguments: Namespace) -> int:
    if arguments.temperature is None and not arguments.tasks:
        arguments.temperature = VARIED_TEMPERATURE
    language, requests = languages.find(arguments.language), []
    for fields, spec in pool_requests(language, arguments.tasks):
        try:
            requests.append((fields, request_from(arguments, spec, arguments.k)))
        except UserError as error:
            raise UserError(f"task {fields['id']}: {error}") from None
    progress = Progress("sampling")
    listener = ProgressListener(progress)
    with closing(open_model(arguments.model, arguments.timeout)) as model, closing(progress):
        for done, (fields, request) in enumerate(requests):
            written = []
            for each in samples(model, first_order(request), language, listener, Conditions()):
                written.append(each)
                if not sys.stdout.isatty():
                    progress.show(done * arguments.k + len(written), len(requests) * arguments.k)
            for each in sorted(written):
                result_json(
                    numbered(fields, each.number) | {"source": each.source, "logprob": each.logprob}
                )
            sys.stdout.flush()
    return 0
