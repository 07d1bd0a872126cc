"""`litetui tasks`."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import cycle, islice
from random import Random

import languages
from litetui.candles.markets import conditions_for
from litetui.cli.output import result, result_json
from litetui.curriculum.tasks import Example, examples, style_examples, task_families, tasks
from litetui.errors import UserError
from litetui.scoring.task_files import task_record


def main(arguments: Namespace) -> int:
    language, random = arguments.language, Random(arguments.seed)
    prefix = f"{language}-{arguments.seed}-"
    if arguments.styles:
        stream = _of_each_style(language, random, prefix)
    else:
        drawn = tasks(examples(task_families(language, arguments.family), random), prefix)
        stream = ((each, task_record(task) | {"family": each.family}) for each, task in drawn)
    for example, record in islice(stream, arguments.n):
        if arguments.text:
            result(f"# {example.family}\n{example.spec}\n{example.program}\n\n")
        else:
            result_json(record)
    return 0


def _of_each_style(
    language: str, random: Random, prefix: str
) -> Iterator[tuple[Example, dict[str, object]]]:
    styles, conditions = languages.find(language).rewards.styles, conditions_for([language])
    if not styles:
        raise UserError(f"{language} has no styles")
    streams = [(each.name, style_examples(language, each, conditions, random)) for each in styles]
    for number, (style, stream) in enumerate(cycle(streams)):
        example = next(stream)
        yield (
            example,
            {
                "id": f"{prefix}{number}",
                "style": style,
                "spec": example.spec,
                "source": example.program,
            },
        )
