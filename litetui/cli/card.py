"""`litetui card`."""

from argparse import Namespace

import languages
from litetui.cli.output import result


def main(arguments: Namespace) -> int:
    result(languages.find(arguments.language).card)
    return 0
