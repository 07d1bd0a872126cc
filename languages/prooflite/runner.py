"""Runs and checks prooflite programs. No source text makes these functions raise."""

from dataclasses import dataclass
from threading import Event

from kit import ByteBudget, Diagnostic, DiagnosticError, Fuel, Machine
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


def run(
    source: str,
    *,
    host: Host = NO_HOST,
    fuel: int = DEFAULT_FUEL,
    output_bytes: int = DEFAULT_OUTPUT_BYTES,
    cancel: Event | None = None,
) -> Result:
    tank, output = Fuel(fuel), ByteBudget(output_bytes)
    error = None
    try:
        table = read_table(host)
        execute(ProofLowering(table).lower(parse(source), {}), host, tank, output, cancel)
    except DiagnosticError as fault:
        error = fault.diagnostic
    return Result(output.text, output.clipped, tank.used, error)


def check(source: str, *, host: Host = NO_HOST) -> list[Diagnostic]:
    """The compile error, or else each place that is sure to fault if it is reached."""
    try:
        table = read_table(host)
        return ProofLowering(table).lower(parse(source), {}).certain_faults
    except DiagnosticError as error:
        return [error.diagnostic]


def execute(
    lowering: ProofLowering, host: Host, fuel: Fuel, output: ByteBudget, cancel: Event | None
) -> Machine:
    machine = Machine(lowering.code.finish())

    def serve(call: object) -> None:
        assert isinstance(call, HostCall)
        arguments = tuple(argument.read(machine) for argument in call.arguments)
        result = call_host(host, call.capability, arguments, call.span)
        machine.registers[call.result.register] = result

    machine.run(fuel, output=output, serve=serve, cancel=cancel)
    return machine
