"""`litetui backtest`."""

from argparse import Namespace
from pathlib import Path

import languages
from litetui.cli.run import run_file
from litetui.errors import UserError


def main(arguments: Namespace) -> int:
    ending = Path(arguments.file).suffix[1:].lower()
    if ending in languages.NAMES and ending != "stratlite":
        raise UserError(f"{arguments.file} is {ending}, not a strategy: use `litetui run`")
    return run_file(arguments, languages.find("stratlite"))
