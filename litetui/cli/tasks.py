"""`litetui tasks`."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import cycle, islice
from random import Random

import languages
from litetui.candles.markets import conditions_for
from litetui.cli.output import result, result_json
from litetui.curriculum.tasks import Example, examples, style_examples, task_families
from litetui.errors import UserError
from litetui.scoring.task_files import task_record


def main(arguments: Namespace) -> int:
    language, random = arguments.language, Random(arguments.seed)
    if arguments.styles:
        stream = _of_each_style(language, random)
    else:
        families = task_families(language, arguments.family)
        stream = ((None, example) for example in examples(families, random))
    for number, (style, example) in enumerate(islice(stream, arguments.n)):
        identity = f"{language}-{arguments.seed}-{number}"
        if arguments.text:
            result(f"# {example.family}\n{example.spec}\n{example.program}\n\n")
        elif style:
            record = {"id": identity, "style": style, "spec": example.spec}
            result_json(record | {"source": example.program})
        else:
            result_json(task_record(example.task(identity)) | {"family": example.family})
    return 0


def _of_each_style(language: str, random: Random) -> Iterator[tuple[str | None, Example]]:
    styles, conditions = languages.find(language).rewards.styles, conditions_for([language])
    if not styles:
        raise UserError(f"{language} has no styles")
    streams = [(each.name, style_examples(language, each, conditions, random)) for each in styles]
    return ((name, next(stream)) for name, stream in cycle(streams))
