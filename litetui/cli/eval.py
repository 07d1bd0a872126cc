"""`litetui eval`."""

from argparse import Namespace

from languages.backtestlite.summary import Row, describe_bars, market_rows
from languages.backtestlite.windows import held_out_bars, train_bars
from litetui.cli.output import result, result_json
from litetui.cli.progress import tracked
from litetui.cli.reward import scorer_and_pool
from litetui.parallel import ordered_map
from litetui.scoring.figures import Corpus, pool_figures
from litetui.scoring.pools import Pool
from litetui.scoring.summary import summarise


def main(arguments: Namespace) -> int:
    scorer, pool = scorer_and_pool(arguments, thorough=True)
    language, corpus = scorer.language, None
    if arguments.corpus:
        keys = [*ordered_map(lambda entry: language.keys(entry.source), Pool(arguments.corpus))]
        corpus = Corpus({novelty for novelty, _ in keys}, {shape for _, shape in keys})
    figures = pool_figures(scorer, tracked(ordered_map(scorer, pool), pool.size, "scoring"), corpus)

    context: list[Row] = [("reward", f"{language.name}, {'task' if scorer.tasks else 'validity'}")]
    market = scorer.conditions.market
    if market and not (scorer.tasks and market.synthetic):
        context += market_rows(market)
        figures |= market.record() | {"bars": len(market.series)}
    if market and not scorer.tasks:
        train, held_out = train_bars(market.series), held_out_bars(market.series)
        context.append(("train bars", describe_bars(market, train)))
        context.append(("held-out bars", describe_bars(market, held_out)))
        figures["train_bars"] = len(train)
    if arguments.json:
        result_json(figures)
    else:
        result(summarise(figures, context, language.rewards.hollow_name))
    return 0
