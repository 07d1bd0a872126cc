"""`litetui reward`."""

import sys
from argparse import Namespace

import languages
from litetui.cli.options import conditions_from
from litetui.cli.output import result_json
from litetui.cli.progress import tracked
from litetui.parallel import ordered_map
from litetui.scoring.pools import Pool
from litetui.scoring.scorer import Scorer
from litetui.scoring.task_files import read_tasks


def main(arguments: Namespace) -> int:
    scorer, pool = scorer_and_pool(arguments, thorough=False)
    samples = ordered_map(scorer, pool)
    # On a terminal, the records are the progress.
    for sample in samples if sys.stdout.isatty() else tracked(samples, pool.size, "scoring"):
        result_json(sample.record)
    return 0


def scorer_and_pool(arguments: Namespace, *, thorough: bool) -> tuple[Scorer, Pool]:
    language = languages.find(arguments.language)
    conditions = conditions_from(arguments, language, protocol=True, announce=not arguments.tasks)
    tasks = read_tasks(arguments.tasks, language, conditions) if arguments.tasks else None
    return Scorer(language, conditions, tasks, thorough=thorough), Pool(arguments.pool, tasks)
