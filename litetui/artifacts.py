"""What `build` can make of a prooflite program."""

from languages.record import Conditions

# The ending of each target's file.
ENDINGS = {"wasm": ".wasm", "evm": ".hex"}


def build(source: str, target: str, conditions: Conditions) -> bytes:
    """A file's content. Raises `DiagnosticError` if the program is refused."""
    from languages.prooflite.bundled_host import host_for
    from languages.prooflite.runner import DEFAULT_FUEL
    from languages.prooflite.targets import build_evm, build_wasm

    host, fuel = host_for(conditions), conditions.fuel_or(DEFAULT_FUEL)
    if target == "wasm":
        return build_wasm(source, host=host, fuel=fuel)
    # As solc writes it, and as wallets and nodes take it.
    return f"{build_evm(source, host=host, fuel=fuel).hex()}\n".encode()
