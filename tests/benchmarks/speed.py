"""Measures against the targets. Run it on a quiet machine: `make bench`, or name some groups."""

import sys
from contextlib import chdir
from importlib import import_module
from tempfile import TemporaryDirectory

from litetui.errors import UserError

GROUPS = ("evaluator", "scoring", "editor", "generation")


def main(groups):
    missed = False
    for group in groups:
        with TemporaryDirectory() as folder, chdir(folder):
            try:
                for row in import_module(group).rows():
                    print(row, flush=True)
                    missed |= row.is_missed
            except UserError as error:
                print(f"{group} was not measured: {error}")
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or GROUPS))
