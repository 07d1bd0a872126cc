"""Measures against the targets. Run it on a quiet machine: `make bench`, or name some groups."""

import subprocess
import sys
from contextlib import chdir
from importlib import import_module
from tempfile import TemporaryDirectory

from litetui.errors import UserError

GROUPS = (
    "evaluator",
    "rivals",
    "scoring",
    "commands",
    "functions",
    "editor",
    "generation",
    "training",
)


def main(group):
    missed = False
    with TemporaryDirectory() as folder, chdir(folder):
        try:
            for row in import_module(group).rows():
                print(row, flush=True)
                missed |= row.is_missed
        except (UserError, ModuleNotFoundError) as error:
            print(f"{group} was not measured: {error}")
    return missed


if __name__ == "__main__":
    groups = sys.argv[1:] or GROUPS
    if len(groups) == 1:
        sys.exit(main(*groups))
    # A process for each, so that one's memory is not counted as the next one's.
    sys.exit(max([subprocess.call([sys.executable, __file__, group]) for group in groups]))
