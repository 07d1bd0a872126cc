import sys

from litetui.cli.main import program

sys.exit(program())
