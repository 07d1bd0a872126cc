"""A small host to try capabilities on. It is deterministic, and touches nothing outside itself."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

from kit import Capability
from kit.machine import show
from languages.prooflite.hosts import NO_HOST, FunctionHost, Host
from languages.record import Conditions

_CALLS_KEPT = 200
_ONE, _TWO = ("i64",), ("i64", "i64")


class BundledHost(FunctionHost):
    """Remembers what was asked of it."""

    def __init__(self) -> None:
        self.calls: list[str] = []
        self.counts: Counter[str] = Counter()
        self._seed, self._counter = 1, 0
        functions: dict[tuple[str, str, Sequence[str], int, str], Callable[..., int]] = {
            ("math", "abs", _ONE, 1, "the size of a number, without its sign"): abs,
            ("math", "min", _TWO, 1, "the smaller of two numbers"): min,
            ("math", "max", _TWO, 1, "the larger of two numbers"): max,
            ("math", "isqrt", _ONE, 10, "the square root, rounded down"): math.isqrt,
            ("counter", "next", (), 1, "1, then 2, and so on"): self._next,
            ("dice", "roll", _ONE, 5, "from 1 to n; the same rolls on every run"): self._roll,
        }
        super().__init__(
            {
                Capability(module, name, params, "i64", cost, doc): function
                for (module, name, params, cost, doc), function in functions.items()
            }
        )

    def call(self, capability: Capability, arguments: Sequence[int | bool]) -> object:
        self.counts[capability.name] += 1
        result = super().call(capability, arguments)
        if len(self.calls) < _CALLS_KEPT:
            self.calls.append(f"{capability.name}({', '.join(map(show, arguments))}) = {result}")
        return result

    def _next(self) -> int:
        self._counter += 1
        return self._counter

    def _roll(self, sides: int) -> int:
        if sides < 1:
            raise ValueError("a die has at least one side")
        # Knuth's 64-bit generator, whose low bits are poor.
        self._seed = (self._seed * 6364136223846793005 + 1442695040888963407) % 2**64
        return 1 + (self._seed * sides >> 64)


def host_for(conditions: Conditions) -> Host:
    return BundledHost() if conditions.hosted else NO_HOST
