"""`litetui [FILE...]`."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from litetui.app.surroundings import Surroundings
from litetui.app.workbench import Workbench
from litetui.cli.options import has_market_options, read_options, with_given_costs
from litetui.editing.document import Document
from litetui.errors import UserError


def main(arguments: Namespace) -> int:
    documents = [Document.of_file(Path(file)) for file in dict.fromkeys(arguments.files)]
    surroundings, notices = Surroundings(None, arguments.host, arguments.fuel), list[str]()
    if has_market_options(arguments):
        from litetui.candles.markets import load_market

        market, notices = load_market(arguments.candles, read_options(arguments))
        surroundings.market = replace(market, costs=with_given_costs(market.costs, vars(arguments)))
    return open_workbench(documents, surroundings, notices)


def open_workbench(
    documents: Sequence[Document], surroundings: Surroundings, notices: Sequence[str] = ()
) -> int:
    if not sys.stdin.isatty():
        raise UserError("the workbench needs a terminal; `litetui --help` lists the commands")
    app = Workbench(documents, surroundings, notices)
    app.run()
    return app.return_code or 0
