"""prooflite, as the application sees it."""

from languages.prooflite.grammar import LEXER, parse
from languages.prooflite.repl import ProofRepl
from languages.prooflite.rewards import REWARDS
from languages.prooflite.runner import CLIPPED, DEFAULT_FUEL, DEFAULT_OUTPUT_BYTES, check, run
from languages.record import Conditions, Language, Outcome


def _run(source: str, conditions: Conditions) -> Outcome:
    output_bytes = conditions.output_bytes
    result = run(
        source,
        fuel=conditions.fuel_or(DEFAULT_FUEL),
        output_bytes=DEFAULT_OUTPUT_BYTES if output_bytes is None else output_bytes,
        cancel=conditions.cancel,
    )
    if result.error and result.error.stage == "compile":
        return Outcome.failed(result.error)
    record = {"output": result.output, "clipped": result.clipped, "fuel_used": result.fuel_used}
    return Outcome(
        result.output,
        record | {"error": result.error.record()} if result.error else record,
        result.fuel_used,
        result.error,
        gate=CLIPPED if result.clipped else None if result.output else "it prints nothing",
        notice=CLIPPED if result.clipped else None,
        behaviour=result.output.rstrip(),
    )


LANGUAGE = Language(
    name="prooflite",
    lexer=LEXER,
    default_fuel=DEFAULT_FUEL,
    fuel_per="run",
    parse=parse,
    check=check,
    run=_run,
    probe=_run,
    established="runs and halts",
    new_repl=ProofRepl,
    rewards=REWARDS,
)
