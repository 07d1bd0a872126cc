"""Runs and checks prooflite programs. No source text makes these functions raise."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event

from kit import ByteBudget, Diagnostic, DiagnosticError, Fuel, Machine, Usage
from languages.prooflite.analysis import analyse
from languages.prooflite.grammar import parse
from languages.prooflite.hosts import NO_HOST, Host, call_host, read_table
from languages.prooflite.lowering import HostCall, ProofLowering

DEFAULT_FUEL = 100_000
DEFAULT_OUTPUT_BYTES = 65_536
CLIPPED = "the output was cut at its byte limit"


@dataclass(frozen=True)
class Result:
    """`output` holds what was printed, up to the fault if there was one."""

    output: str
    clipped: bool
    fuel_used: int
    error: Diagnostic | None = None
    # Empty unless the run was profiled.
    profile: Sequence[Usage] = ()


def run(
    source: str,
    *,
    host: Host = NO_HOST,
    fuel: int = DEFAULT_FUEL,
    output_bytes: int = DEFAULT_OUTPUT_BYTES,
    cancel: Event | None = None,
    profiled: bool = False,
) -> Result:
    tank, output = Fuel(fuel), ByteBudget(output_bytes)
    error = machine = None
    try:
        lowering = ProofLowering(read_table(host), profiled=profiled).lower(parse(source), {})
        machine = Machine(lowering.code.finish())
        execute(machine, host, tank, output, cancel)
    except DiagnosticError as fault:
        error = fault.diagnostic
    profile = machine.profile() if machine else ()
    return Result(output.text, output.clipped, tank.used, error, profile)


def check(source: str, *, host: Host = NO_HOST) -> list[Diagnostic]:
    """Every error and warning that can be found without running it."""
    return analyse(source, host).findings


def execute(
    machine: Machine, host: Host, fuel: Fuel, output: ByteBudget, cancel: Event | None
) -> None:
    def serve(call: object) -> None:
        assert isinstance(call, HostCall)
        arguments = tuple(argument.read(machine) for argument in call.arguments)
        result = call_host(host, call.capability, arguments, call.span)
        machine.registers[call.result.register] = result

    machine.run(fuel, output=output, serve=serve, cancel=cancel)
