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
from litetui.generation.generate import default_model, first_order, samples
from litetui.generation.sampling import open_model
from litetui.scoring.requests import numbered, pool_requests


def main(arguments: Namespace) -> int:
    language, requests = languages.find(arguments.language), []
    for fields, spec in pool_requests(language, arguments.tasks):
        try:
            requests.append((fields, request_from(arguments, spec, arguments.k)))
        except UserError as error:
            raise UserError(f"task {fields['id']}: {error}") from None
    progress = Progress("sampling")
    name, listener = arguments.model or default_model(language.name), ProgressListener(progress)
    with closing(open_model(name, arguments.timeout)) as model, closing(progress):
        for done, (fields, request) in enumerate(requests, 1):
            for each in sorted(
                samples(model, first_order(request), language, listener, Conditions())
            ):
                result_json(
                    numbered(fields, each.number) | {"source": each.source, "logprob": each.logprob}
                )
            sys.stdout.flush()
            if not sys.stdout.isatty():
                progress.show(done, len(requests), " requests")
    return 0
