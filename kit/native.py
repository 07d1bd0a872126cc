"""What all compiled code shares. Importing this loads numba, so import it late."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compiles `function` once, and keeps the machine code on disk."""
    return _compile(function, _nrt=True)


def hot_loop(function: Function) -> Function:
    """A kernel that allocates nothing, and so can skip counting references to its arrays."""
    return _compile(function, _nrt=False, forceinline=True)


def _compile(function: Function, **options: Any) -> Function:
    # numba notices a change only in the function's own file, but bakes in code and constants
    # from others. The cache is filed under this name, so an upgrade never runs stale code.
    function.__qualname__ += f"_{_source_checksum():08x}"
    compiled: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
    # numba raises this if it finds no folder to write in. Then every start compiles.
    with suppress(RuntimeError):
        compiled._cache = _Cache(function)  # type: ignore[no-untyped-call]
    return cast(Function, compiled)


class _Cache(FunctionCache):
    """As `cache=True` makes, but quicker to load, and a full disk does not stop the program."""

    def load_overload(self, sig: object, target_context: object) -> object:
        # numba would first import all that it can compile, and scipy too. Loading needs only this.
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]

    def save_overload(self, sig: object, data: object) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


@cache
def _source_checksum() -> int:
    root = Path(__file__).parent.parent
    files = sorted(
        path for package in ("kit", "languages") for path in (root / package).rglob("*.py")
    )
    return zlib.crc32(b"".join(path.read_bytes() for path in files))


def _integer_intrinsic(method: str, result: Any) -> Any:
    def typed(_context: Any, _left: Any, _right: Any) -> Any:
        def generate(_target: Any, builder: Any, _signature: Any, operands: Any) -> Any:
            return getattr(builder, method)(*operands)

        return result(types.int64, types.int64), generate

    return intrinsic(typed)


_Checked = Callable[[int, int], tuple[int, bool]]
_CHECKED = types.Tuple((types.int64, types.boolean))

# Each gives the wrapped result, and whether it overflowed.
checked_add: _Checked = _integer_intrinsic("sadd_with_overflow", _CHECKED)
checked_subtract: _Checked = _integer_intrinsic("ssub_with_overflow", _CHECKED)
checked_multiply: _Checked = _integer_intrinsic("smul_with_overflow", _CHECKED)

# Toward zero, unlike Python. The caller rules out a zero divisor and MIN / -1.
truncated_divide: Callable[[int, int], int] = _integer_intrinsic("sdiv", types.int64)
truncated_remainder: Callable[[int, int], int] = _integer_intrinsic("srem", types.int64)
