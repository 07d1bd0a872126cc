"""Compiles prooflite for machines that are not ours. Neither target shares code with the evaluator,
beyond the parser, so each is a second opinion."""

from languages.prooflite.targets.evm import build_evm, read_evm_result
from languages.prooflite.targets.wasm import build_wasm

__all__ = ["build_evm", "build_wasm", "read_evm_result"]
