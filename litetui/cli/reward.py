"""`litetui reward`."""

import json
import sys
from argparse import Namespace

import languages
from litetui.cli.options import conditions_from
from litetui.cli.progress import tracked
from litetui.parallel import ordered_map
from litetui.scoring.pools import Pool
from litetui.scoring.scorer import Scorer
from litetui.scoring.task_files import read_tasks


def main(arguments: Namespace) -> int:
    scorer, pool = scorer_and_pool(arguments, thorough=False)
    lines = ordered_map(lambda entry: json.dumps(scorer(entry).record) + "\n", pool)
    # On a terminal, the records are the progress.
    sys.stdout.writelines(lines if sys.stdout.isatty() else tracked(lines, pool.size, "scoring"))
    return 0


def scorer_and_pool(arguments: Namespace, *, thorough: bool) -> tuple[Scorer, Pool]:
    language = languages.find(arguments.language)
    conditions = conditions_from(arguments, language, protocol=True, announce=not arguments.tasks)
    tasks = read_tasks(arguments.tasks, language, conditions) if arguments.tasks else None
    return Scorer(language, conditions, tasks, thorough=thorough), Pool(arguments.pool, tasks)
