"""stratlite: trading strategies that halt on every bar and cannot look ahead."""

from languages.stratlite.series import Candle, Series
from languages.stratlite.session import Holding, Session, Step
from languages.stratlite.strategy import Strategy, check, compile_strategy

__all__ = [
    "Candle",
    "Holding",
    "Series",
    "Session",
    "Step",
    "Strategy",
    "check",
    "compile_strategy",
]
