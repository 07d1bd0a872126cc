"""The applite REPL: drives its own copy of the edited app."""

from collections.abc import Mapping
from contextlib import suppress

from kit import DiagnosticError, Fuel, Machine
from kit.machine import show
from languages.applite.app import App
from languages.applite.frame import Frame
from languages.applite.grammar import AppParser
from languages.applite.limits import DEFAULT_FUEL
from languages.applite.lowering import AppLowering
from languages.applite.nodes import Button, leaves, outline
from languages.applite.typecheck import TypeChecker
from languages.core.repl import Command, CoreRepl
from languages.core.tree import Expression, Value
from languages.record import Reply


class AppRepl(CoreRepl):
    hint = ":show   :click +   :vars   :help"

    def __init__(self) -> None:
        super().__init__()
        self._loaded: tuple[str, App] | None = None

    def commands(self) -> dict[str, Command]:
        return {"show": self._show, "click": self._click, "type": self._type} | super().commands()

    def visible_variables(self) -> Mapping[str, Value]:
        with suppress(DiagnosticError):
            return self._app().state
        return {}

    def evaluate(self, entry: str) -> Reply:
        body = AppParser(entry).parse(AppParser.entry)
        if not isinstance(body, Expression):
            return Reply("only events change an app's state: use :click or :type")
        state = self.visible_variables()
        TypeChecker(state).kind_of(body)
        lowering = AppLowering().lower(body, state)
        assert lowering.result
        frame, fuel = Frame(Machine(lowering.code.finish()), lowering.strings), Fuel(DEFAULT_FUEL)
        frame.run(0, fuel, None)
        return Reply(show(frame.read(lowering.result)), fuel.used)

    def reset(self, argument: str) -> str:
        """start the app again"""
        self._loaded = None
        return self._show(argument)

    def _show(self, _argument: str) -> str:
        """render the app"""
        return outline(self._app().render())

    def _click(self, caption: str) -> str:
        """press the first visible button with this text"""
        for node in leaves(self._app().render()):
            if isinstance(node, Button) and caption in (node.text, f'"{node.text}"'):
                self._app().click(node.number)
                return self._show("")
        return f'no visible button says "{caption}"'

    def _type(self, argument: str) -> str:
        """NAME TEXT: replace the text of a string state"""
        name, _, text = argument.partition(" ")
        self._app().type(name, text)
        return self._show("")

    def _app(self) -> App:
        if self._loaded is None or self._loaded[0] != self.program:
            self._loaded = self.program, App(self.program)
        return self._loaded[1]
