"""What the REPLs share: `:commands`, and variables that outlive an entry."""

import json
from collections.abc import Callable, Mapping

from kit import DiagnosticError, Machine, SourceMap
from kit.machine import show
from kit.text import excerpt
from languages.core.grammar import PRECEDENCE, CoreParser
from languages.core.hints import nearest
from languages.core.lowering import Lowering
from languages.core.tree import Value
from languages.record import Conditions, Reply

Command = Callable[[str], Reply]


class CoreRepl:
    """A language overrides `evaluate` and `loaded`, and adds to `commands`."""

    hint: str
    parser: type[CoreParser]

    def __init__(self) -> None:
        self.variables: dict[str, Value] = {}
        self.program = ""
        self.conditions = Conditions()

    def evaluate(self, entry: str) -> Reply:
        raise NotImplementedError

    def loaded(self) -> Reply:
        """Starts on a program that has just been loaded."""
        raise NotImplementedError

    def commands(self) -> dict[str, Command]:
        """By name. Each takes the rest of the line, and its docstring is its help."""
        return {"vars": self._list_variables, "reset": self.reset, "help": self._help}

    def visible_variables(self) -> Mapping[str, Value]:
        return self.variables

    def enter(self, entry: str, program: str, conditions: Conditions) -> Reply:
        self.program, self.conditions = program, conditions
        if not entry.lstrip().startswith(":"):
            try:
                return self.evaluate(self._terminated(entry))
            except DiagnosticError as fault:
                return Reply(error=fault.diagnostic)
        name, _, argument = entry.strip()[1:].partition(" ")
        if command := self.commands().get(name):
            return self._on_the_program(lambda: command(argument.strip()))
        hint = nearest(name, self.commands()) or "`:help` lists the commands"
        return Reply(refusal=f"there is no `:{excerpt(name)}`; {hint}")

    def load(self, program: str, conditions: Conditions) -> Reply:
        self.program, self.conditions = program, conditions
        return self._on_the_program(self.loaded)

    def is_complete(self, entry: str) -> bool:
        """False while a brace, a parenthesis or a comment is open, or an operator is waiting."""
        if entry.lstrip().startswith(":"):
            return True
        try:
            kinds = [token.kind for token in self.parser.lexer.tokenize(entry)]
        except DiagnosticError as error:
            return error.diagnostic.code != "E0002"
        is_open = kinds.count("{") + kinds.count("(") > kinds.count("}") + kinds.count(")")
        is_waiting = len(kinds) > 1 and kinds[-2] in ("else", "=", *PRECEDENCE)
        return not (is_open or is_waiting)

    def keep(self, lowering: Lowering, machine: Machine) -> str:
        """Takes over the variables of an entry that ran clean. Gives its value, if it has one."""
        if lowering.result:
            return show(lowering.result.read(machine))
        self.variables = {
            name: slot.read(machine) for name, slot in lowering.scopes.visible.items()
        }
        return ""

    def reset(self, _argument: str) -> Reply:
        """start again"""
        self.variables = {}
        return Reply("started again")

    def _terminated(self, entry: str) -> str:
        """At a prompt, the last `;` may be left out."""
        tokens = self.parser.lexer.tokenize(entry)[:-1]
        if not tokens or tokens[-1].kind in (";", "}"):
            return entry
        cut = tokens[-1].span[1]
        return f"{entry[:cut]};{entry[cut:]}"

    def _on_the_program(self, act: Callable[[], Reply]) -> Reply:
        try:
            return act()
        except DiagnosticError as fault:
            return Reply(refusal=SourceMap(self.program, "the program").render(fault.diagnostic))

    def _list_variables(self, _argument: str) -> Reply:
        """list the variables"""
        return Reply(describe(self.visible_variables()) or "no variables")

    def _help(self, _argument: str) -> Reply:
        """list these commands"""
        return Reply(
            "\n".join(f":{name:<7} {run.__doc__}" for name, run in self.commands().items())
        )


def describe(variables: Mapping[str, Value]) -> str:
    return ", ".join(
        f"{name} = {json.dumps(v, ensure_ascii=False)}" for name, v in variables.items()
    )
