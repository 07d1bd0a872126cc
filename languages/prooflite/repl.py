"""The prooflite REPL. Variables persist, and an entry that faults changes none of them."""

from kit import ByteBudget, CapabilityTable, DiagnosticError, Fuel
from languages.core.repl import CoreRepl
from languages.prooflite.grammar import ProofParser
from languages.prooflite.hosts import NO_HOST
from languages.prooflite.lowering import ProofLowering
from languages.prooflite.runner import CLIPPED, DEFAULT_FUEL, DEFAULT_OUTPUT_BYTES, execute
from languages.record import Reply


class ProofRepl(CoreRepl):
    hint = "6 * 7   let x = 2;   :help"

    def evaluate(self, entry: str) -> Reply:
        body = ProofParser(entry).parse(ProofParser.entry)
        lowering = ProofLowering(CapabilityTable()).lower(body, self.variables)
        fuel, output = Fuel(self.conditions.fuel_or(DEFAULT_FUEL)), ByteBudget(DEFAULT_OUTPUT_BYTES)
        try:
            machine = execute(lowering, NO_HOST, fuel, output, self.conditions.cancel)
        except DiagnosticError as fault:
            return Reply(output.text.rstrip(), fuel.used, fault.diagnostic)
        notice = f"\n({CLIPPED})" if output.clipped else ""
        return Reply(output.text.rstrip() + notice + self.keep(lowering, machine), fuel.used)
