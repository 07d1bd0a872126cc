"""prooflite: computation that always halts, and touches nothing but its host's table."""

from languages.prooflite.hosts import FunctionHost, Host, read_table
from languages.prooflite.runner import Result, check, run

__all__ = ["FunctionHost", "Host", "Result", "check", "read_table", "run"]
