"""prooflite, as the application sees it."""

from dataclasses import dataclass

from kit.hashing import hex64
from languages.core.grammar import WORDS
from languages.prooflite.analysis import analyse
from languages.prooflite.bundled_host import BundledHost, host_for
from languages.prooflite.grammar import DECODING_GRAMMAR, LEXER, parse
from languages.prooflite.hosts import read_table
from languages.prooflite.repl import ProofRepl
from languages.prooflite.rewards import REWARDS
from languages.prooflite.runner import CLIPPED, DEFAULT_FUEL, DEFAULT_OUTPUT_BYTES, run
from languages.record import Conditions, Language, Outcome


@dataclass(frozen=True)
class ProofOutcome(Outcome):
    host: BundledHost | None = None


def _run(source: str, conditions: Conditions) -> Outcome:
    output_bytes, host = conditions.output_bytes, host_for(conditions)
    result = run(
        source,
        host=host,
        fuel=conditions.fuel_or(DEFAULT_FUEL),
        output_bytes=DEFAULT_OUTPUT_BYTES if output_bytes is None else output_bytes,
        cancel=conditions.cancel,
        profiled=conditions.detailed,
    )
    if result.error and result.error.stage == "compile":
        return Outcome.failed(result.error)
    record = {"output": result.output, "clipped": result.clipped, "fuel_used": result.fuel_used}
    notices = [CLIPPED] * result.clipped
    if bundled := (host if isinstance(host, BundledHost) else None):
        manifest = hex64(read_table(bundled).manifest_hash())
        record |= {"manifest_hash": manifest, "calls": dict(bundled.counts)}
        calls = ", ".join(f"{name} {count:,}" for name, count in bundled.counts.items()) or "none"
        notices.append(f"host {manifest}; calls: {calls}")
    return ProofOutcome(
        result.output,
        record | {"error": result.error.record()} if result.error else record,
        result.fuel_used,
        result.error,
        gate=CLIPPED if result.clipped else None if result.output else "it prints nothing",
        notice="; ".join(notices) or None,
        behaviour=result.output.rstrip(),
        profile=result.profile,
        host=bundled,
    )


LANGUAGE = Language(
    name="prooflite",
    lexer=LEXER,
    default_fuel=DEFAULT_FUEL,
    fuel_per="run",
    decoding_grammar=DECODING_GRAMMAR,
    parse=parse,
    analyse=lambda source, conditions: analyse(source, host_for(conditions)),
    run=_run,
    probe=_run,
    established="runs and halts",
    words=WORDS | {"print": "print x;  the value, then a new line"},
    new_repl=ProofRepl,
    rewards=REWARDS,
    host_words={
        each.name: f"{each.signature}  {each.doc}; {each.cost} extra fuel"
        for each in BundledHost().capabilities()
    },
)
