"""The REPL under the editor."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from threading import Event
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input, RichLog

from kit import Cancelled, SourceMap, printable
from languages.record import Conditions, Language, Reply

_LINES_KEPT = 1000


class ReplPane(Vertical):
    BORDER_TITLE = "REPL"
    COMPONENT_CLASSES: ClassVar[set[str]] = {"repl--error"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "recall(-1)", "Earlier entry", show=False),
        Binding("down", "recall(1)", "Later entry", show=False),
    ]

    def __init__(
        self, language: Language, surroundings: Callable[[], tuple[str, Conditions]]
    ) -> None:
        """`surroundings` gives the edited program and its conditions. It may be slow."""
        super().__init__()
        self._repl, self._surroundings = language.new_repl(), surroundings
        self._history: list[str] = []
        self._recalled = 0
        self._one_at_a_time, self._closing_down = asyncio.Lock(), Event()

    def compose(self) -> ComposeResult:
        log = RichLog(max_lines=_LINES_KEPT, wrap=True, min_width=20)
        log.can_focus = False
        yield log
        yield Input(placeholder=self._repl.hint, compact=True)

    def on_unmount(self) -> None:
        self._closing_down.set()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.input.clear()
        if event.value.strip():
            self._history.append(event.value)
            self._recalled = len(self._history)
            self._answer(event.value)

    def action_recall(self, step: int) -> None:
        self._recalled = min(max(self._recalled + step, 0), len(self._history))
        line = self.query_one(Input)
        line.value = [*self._history, ""][self._recalled]
        line.action_end()

    @work
    async def _answer(self, entry: str) -> None:
        async with self._one_at_a_time:
            reply = await asyncio.to_thread(self._enter, entry)
        log = self.query_one(RichLog)
        fuel = "" if reply.fuel_used is None else f"  fuel {reply.fuel_used:,}"
        log.write(Text.assemble((f"> {printable(entry)}", "bold"), (fuel, "dim")))
        if reply.text:
            log.write(Text("\n".join(printable(reply.text).split("\n")[-_LINES_KEPT:])))
        if reply.error:
            report = SourceMap(entry, "entry").render(reply.error)
            log.write(Text(report, self.get_component_rich_style("repl--error")))

    def _enter(self, entry: str) -> Reply:
        program, conditions = self._surroundings()
        try:
            return self._repl.enter(entry, program, replace(conditions, cancel=self._closing_down))
        except Cancelled:
            return Reply()
