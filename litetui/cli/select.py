"""`litetui select`."""

from argparse import Namespace

import languages
from litetui.cli.options import conditions_from
from litetui.cli.output import result, result_json
from litetui.cli.progress import tracked
from litetui.parallel import ordered_map
from litetui.scoring.pools import Pool
from litetui.selection.arms import Selection
from litetui.selection.summary import summarise


def main(arguments: Namespace) -> int:
    pool = Pool(arguments.pool)
    conditions = conditions_from(arguments, languages.find("stratlite"), protocol=True)
    selection = Selection(conditions, arguments.folds, arguments.seed, arguments.top)
    trials = tracked(ordered_map(selection.try_out, pool), pool.size, "backtesting")
    conclusion, market = selection.conclude(trials), conditions.required_market
    if arguments.json:
        result_json(conclusion | market.record())
    else:
        result(summarise(conclusion, market))
    return 0 if conclusion["survivors"] else 1
