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
from languages.applite.nodes import Button, Input, leaves, outline
from languages.applite.typecheck import TypeChecker
from languages.core.repl import Command, CoreRepl
from languages.core.tree import Expression, Value
from languages.record import Reply


class AppRepl(CoreRepl):
    hint = ":show   :click +   :vars   :help"
    parser = AppParser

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
            return Reply(refusal="only events change an app's state: use :click or :type")
        state = self.visible_variables()
        checker = TypeChecker(state)
        checker.kind_of(body)
        if checker.errors:
            return Reply(error=checker.errors[0])
        lowering = AppLowering().lower(body, state)
        assert lowering.result
        frame, fuel = Frame(Machine(lowering.code.finish()), lowering.strings), Fuel(DEFAULT_FUEL)
        frame.run(0, fuel, None)
        return Reply(show(frame.read(lowering.result)), fuel.used)

    def loaded(self) -> Reply:
        return self.reset("")

    def reset(self, argument: str) -> Reply:
        """start the app again"""
        self._loaded = None
        return self._show(argument)

    def _show(self, _argument: str) -> Reply:
        """render the app"""
        return Reply(outline(self._app().render()) or "it shows nothing", self._app().fuel.used)

    def _click(self, caption: str) -> Reply:
        """press the first visible button with this text"""
        buttons = [node for node in leaves(self._app().render()) if isinstance(node, Button)]
        for button in buttons:
            if caption in (button.text, f'"{button.text}"'):
                self._app().click(button.number)
                fuel = self._app().fuel.used
                return Reply(self._show("").text, fuel)
        return Reply(refusal=f'no visible button says "{caption}"')

    def _type(self, argument: str) -> Reply:
        """[NAME] TEXT: replace the text of that string state, or of the only input"""
        name, _, text = argument.partition(" ")
        inputs = [node for node in leaves(self._app().render()) if isinstance(node, Input)]
        if name not in self._app().state and len(inputs) == 1:
            name, text = inputs[0].state, argument
        self._app().type(name, text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text)
        return self._show("")

    def _app(self) -> App:
        if self._loaded is None or self._loaded[0] != self.program:
            self._loaded = (
                self.program,
                App(self.program, fuel=self.conditions.fuel_or(DEFAULT_FUEL)),
            )
        return self._loaded[1]
