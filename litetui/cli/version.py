"""`litetui --version`."""

from argparse import Namespace
from importlib.metadata import version


def main(_arguments: Namespace) -> int:
    print(f"litetui {version('litetui')}")
    return 0
