"""Candles in whole ticks, with the indicator columns that strategies have asked for."""

from collections import OrderedDict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from threading import Event, Lock
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kit import DiagnosticError, run_error
from kit.machine import stop_if_set
from languages.stratlite.builtins import FIELDS, MAX_TICKS, Indicator

CANDLE_RULE = "0 < low <= open, close <= high <= 2^53 and 0 <= volume <= 2^53"

# Columns are reserved up front, and the system commits their memory as they are filled.
_COLUMN_BYTES = 96 << 20
_FEWEST_COLUMNS, _MOST_COLUMNS = 8, 256
_BARS_BETWEEN_INTERRUPTS = 1 << 14


class Candle(NamedTuple):
    open: int
    high: int
    low: int
    close: int
    volume: int = 0


def first_incoherent(fields: NDArray[np.int64]) -> int | None:
    """The first candle that breaks `CANDLE_RULE`, given one row for each field."""
    opens, highs, lows, closes, volumes = fields
    coherent = (lows > 0) & (lows <= np.minimum(opens, closes))
    coherent &= (np.maximum(opens, closes) <= highs) & (highs <= MAX_TICKS)
    coherent &= (volumes >= 0) & (volumes <= MAX_TICKS)
    return None if coherent.all() else int(coherent.argmin())


def as_fields(rows: ArrayLike) -> NDArray[np.int64]:
    """Five rows of integers. Fractions are refused, because rounding them would be a guess."""
    fields = np.asarray(rows)
    if fields.ndim != 2 or len(fields) != len(FIELDS):
        raise ValueError(f"a series has one row for each of {', '.join(FIELDS)}")
    if fields.size and fields.dtype.kind not in "iu":
        raise run_error("E0301", f"candles are whole ticks, with {CANDLE_RULE}")
    return fields.astype(np.int64, copy=False)


def incoherent(bar: int) -> DiagnosticError:
    return run_error("E0301", f"candle {bar} is impossible: each needs {CANDLE_RULE}")


class Series:
    """An unchanging run of candles, oldest first. It is safe to share between threads."""

    def __init__(self, fields: ArrayLike) -> None:
        """`fields` has five rows: open, high, low, close and volume."""
        given = as_fields(fields)
        bars = given.shape[1]
        affordable = _COLUMN_BYTES // (8 * max(1, bars))
        self._capacity = min(max(affordable, _FEWEST_COLUMNS), _MOST_COLUMNS)
        self.rows = np.empty((len(FIELDS) + self._capacity, bars), np.int64)
        self.fields = self.rows[: len(FIELDS)]
        self.fields[:] = given
        self.fields.flags.writeable = False
        self.first_incoherent = first_incoherent(self.fields)
        self._columns: OrderedDict[Indicator, int] = OrderedDict()
        # By row, the bar before which its column has been computed.
        self._filled: dict[int, int] = {}
        self._lock = Lock()

    @classmethod
    def of(cls, candles: Iterable[Candle]) -> Self:
        return cls(np.array([*candles]).reshape(-1, len(FIELDS)).T)

    def __len__(self) -> int:
        return int(self.rows.shape[1])

    def __getitem__(self, bar: int) -> Candle:
        return Candle(*self.fields[:, bar].tolist())

    def __iter__(self) -> Iterator[Candle]:
        return map(self.__getitem__, range(len(self)))

    @contextmanager
    def columns(
        self, indicators: Collection[Indicator], stop: int, cancel: Event | None = None
    ) -> Iterator[dict[Indicator, int]]:
        """Which of `rows` holds each indicator before bar `stop`, for as many as fit.

        They stay there until the exit.
        """
        with self._lock:
            wanted = [*islice(indicators, self._capacity)]
            for indicator in wanted:
                if indicator in self._columns:
                    self._columns.move_to_end(indicator)
            for indicator in wanted:
                if indicator not in self._columns:
                    self._reserve(indicator)
                if self._filled[self._columns[indicator]] < stop:
                    self._fill(indicator, stop, cancel)
            yield {indicator: self._columns[indicator] for indicator in wanted}

    def _reserve(self, indicator: Indicator) -> None:
        if len(self._columns) == self._capacity:
            self._columns.popitem(last=False)
        row = min(set(range(len(FIELDS), len(self.rows))).difference(self._columns.values()))
        self._columns[indicator], self._filled[row] = row, indicator.window

    def _fill(self, indicator: Indicator, stop: int, cancel: Event | None) -> None:
        from languages.stratlite.indicators import fill_indicator

        row = self._columns[indicator]
        for first in range(self._filled[row], stop, _BARS_BETWEEN_INTERRUPTS):
            stop_if_set(cancel)
            out = self.rows[row, first : first + _BARS_BETWEEN_INTERRUPTS]
            fill_indicator(*indicator, self.rows, first, out)
            self._filled[row] = first + len(out)
