"""What the REPLs share: `:commands`, and variables that outlive an entry."""

from collections.abc import Callable, Mapping

from kit import DiagnosticError, Machine, SourceMap
from kit.machine import show
from languages.core.lowering import Lowering
from languages.core.tree import Value
from languages.record import Conditions, Reply

Command = Callable[[str], str]


class CoreRepl:
    """A language overrides `evaluate`, and adds to `commands`."""

    hint: str

    def __init__(self) -> None:
        self.variables: dict[str, Value] = {}
        self.program = ""
        self.conditions = Conditions()

    def evaluate(self, entry: str) -> Reply:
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
                return self.evaluate(entry)
            except DiagnosticError as fault:
                return Reply(error=fault.diagnostic)
        name, _, argument = entry.strip()[1:].partition(" ")
        try:
            return Reply(self.commands().get(name, self._help)(argument.strip()))
        except DiagnosticError as fault:
            return Reply(SourceMap(program, "the program").render(fault.diagnostic))

    def keep(self, lowering: Lowering, machine: Machine) -> str:
        """Takes over the variables of an entry that ran clean. Gives its value, if it has one."""
        if lowering.result:
            return show(lowering.result.read(machine))
        self.variables = {
            name: slot.read(machine) for name, slot in lowering.scopes.visible.items()
        }
        return ""

    def reset(self, _argument: str) -> str:
        """start again"""
        self.variables = {}
        return "started again"

    def _list_variables(self, _argument: str) -> str:
        """list the variables"""
        return describe(self.visible_variables()) or "no variables"

    def _help(self, _argument: str) -> str:
        """list these commands"""
        return "\n".join(f":{name:<6} {run.__doc__}" for name, run in self.commands().items())


def describe(variables: Mapping[str, Value]) -> str:
    shown = {name: f'"{v}"' if isinstance(v, str) else show(v) for name, v in variables.items()}
    return ", ".join(f"{name} = {value}" for name, value in shown.items())
