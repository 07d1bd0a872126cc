"""backtestlite: the verifier of stratlite. The same inputs always give the same equity hash."""

from languages.backtestlite.costs import Costs
from languages.backtestlite.engine import backtest
from languages.backtestlite.market import Market
from languages.backtestlite.report import Report
from languages.backtestlite.verifier import Verification, verify

__all__ = ["Costs", "Market", "Report", "Verification", "backtest", "verify"]
