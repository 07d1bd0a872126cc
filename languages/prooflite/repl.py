"""The prooflite REPL. Variables persist, and an entry that faults changes none of them."""

from copy import deepcopy

from kit import ByteBudget, DiagnosticError, Fuel, Machine
from kit.hashing import hex64
from languages.core.repl import Command, CoreRepl
from languages.prooflite.bundled_host import BundledHost
from languages.prooflite.grammar import ProofParser
from languages.prooflite.hosts import NO_HOST, read_table
from languages.prooflite.lowering import ProofLowering
from languages.prooflite.runner import CLIPPED, DEFAULT_FUEL, DEFAULT_OUTPUT_BYTES, execute
from languages.record import Reply


class ProofRepl(CoreRepl):
    hint = "6 * 7   let x = 2;   :help"
    parser = ProofParser

    def __init__(self) -> None:
        super().__init__()
        self._host = BundledHost()

    def commands(self) -> dict[str, Command]:
        return {"run": self._run, "host": self._show_host} | super().commands()

    def evaluate(self, entry: str) -> Reply:
        # On a copy, so that an entry that faults leaves the host as it was too.
        bundled = deepcopy(self._host)
        host = bundled if self.conditions.hosted else NO_HOST
        body = ProofParser(entry).parse(ProofParser.entry)
        lowering = ProofLowering(read_table(host)).lower(body, self.variables)
        fuel, output = Fuel(self.conditions.fuel_or(DEFAULT_FUEL)), ByteBudget(DEFAULT_OUTPUT_BYTES)
        machine = Machine(lowering.code.finish())
        try:
            execute(machine, host, fuel, output, self.conditions.cancel)
        except DiagnosticError as fault:
            return Reply(output.text.rstrip(), fuel.used, fault.diagnostic)
        self._host = bundled
        notice = f"\n({CLIPPED})" if output.clipped else ""
        return Reply(output.text.rstrip() + notice + self.keep(lowering, machine), fuel.used)

    def loaded(self) -> Reply:
        return self._run("")

    def reset(self, argument: str) -> Reply:
        """start again"""
        self._host = BundledHost()
        return super().reset(argument)

    def _run(self, _argument: str) -> Reply:
        """run the program, and keep its variables"""
        reply = self.evaluate(self.program)
        if reply.error:
            raise DiagnosticError(reply.error)
        return reply

    def _show_host(self, _argument: str) -> Reply:
        """list what a call can reach"""
        if not self.conditions.hosted:
            return Reply("there is no host, so a program can call nothing")
        table = read_table(self._host)
        return Reply(f"{table.manifest()}hash {hex64(table.manifest_hash())}")
