"""`litetui [FILE...]`."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from languages.backtestlite import Market
from litetui.app.edit.document import Document
from litetui.app.workbench import Workbench
from litetui.candles.markets import load_market
from litetui.cli.options import read_options
from litetui.errors import UserError


def main(arguments: Namespace) -> int:
    documents = [Document.of_file(Path(file)) for file in dict.fromkeys(arguments.files)]
    options = read_options(arguments)
    market, notices = load_market(arguments.candles, options) if arguments.candles else (None, [])
    return open_workbench(documents, market, notices)


def open_workbench(
    documents: Sequence[Document], market: Market | None, notices: Sequence[str] = ()
) -> int:
    if not sys.stdin.isatty():
        raise UserError("the workbench needs a terminal; `litetui --help` lists the commands")
    app = Workbench(documents, market, notices)
    app.run()
    return app.return_code or 0
