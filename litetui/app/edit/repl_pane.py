"""The REPL under the editor."""

import asyncio
from dataclasses import replace
from threading import Event
from typing import ClassVar

from rich.text import Text
from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.suggester import Suggester
from textual.widgets import Input, RichLog

from kit import Cancelled, printable
from languages.record import Language, Reply
from litetui.app.surroundings import Surroundings
from litetui.app.typing_order import LineField
from litetui.editing.document import Document
from litetui.repl.engine import Engine, complaint, fuel_note
from litetui.repl.history import History

_LINES_KEPT = 1000
_MORE = "… go on; a blank line ends it"


class _Completer(Suggester):
    def __init__(self, engine: Engine, surroundings: Surroundings) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._engine, self._surroundings = engine, surroundings

    async def get_suggestion(self, value: str) -> str | None:
        found = self._engine.complete(value, hosted=self._surroundings.hosted)
        return value + found[0].word[found[0].typed :] if found and found[0].typed else None


class _Line(LineField):
    async def action_submit(self) -> None:
        await super().action_submit()
        self.clear()

    def _on_paste(self, event: events.Paste) -> None:
        """An input keeps only the first line of a paste, so each of the others is entered."""
        *whole, event.text = event.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        if whole:
            self.post_message(self.Submitted(self, self.value + "\n".join(whole)))
            self.clear()


class ReplPane(Vertical):
    BORDER_TITLE = "REPL"
    COMPONENT_CLASSES: ClassVar[set[str]] = {"repl--error"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "recall(-1)", show=False),
        Binding("down", "recall(1)", show=False),
        Binding("tab", "complete", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("escape", "interrupt", "Interrupt"),
    ]

    def __init__(self, language: Language, document: Document, surroundings: Surroundings) -> None:
        super().__init__()
        self._engine, self._document, self._surroundings = Engine(language), document, surroundings
        self._completer = _Completer(self._engine, surroundings)
        self.line = _Line(placeholder=self._engine.hint, compact=True, suggester=self._completer)
        self._log = RichLog(max_lines=_LINES_KEPT, wrap=True, min_width=20)
        self._log.can_focus = False
        self._history = History(language.name)
        # While Up and Down are in use: the entries that start as the line did, then that line.
        self._recallable: list[str] = []
        self._recalled = 0
        self._unfinished = ""
        self._one_at_a_time, self._interrupted = asyncio.Lock(), Event()

    def compose(self) -> ComposeResult:
        yield self._log
        yield self.line

    def on_resize(self) -> None:
        self._log.scroll_end(animate=False)

    def on_unmount(self) -> None:
        self._interrupted.set()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        entry, self._recallable = self._unfinished + event.value, []
        if not entry.strip():
            return
        prompt = "… " if self._unfinished else "> "
        if event.value.strip() and not self._engine.is_complete(entry):
            self._write(prompt + event.value, "bold")
            self._unfinished, self.line.placeholder = entry + "\n", _MORE
        else:
            self._unfinished, self.line.placeholder = "", self._engine.hint
            self._history.add(entry)
            self._answer(entry, prompt + event.value, self._interrupted)

    def action_recall(self, step: int) -> None:
        if not self._recallable or self.line.value != self._recallable[self._recalled]:
            entries = (" ".join(entry.split("\n")) for entry in reversed(self._history.entries()))
            alike = dict.fromkeys(each for each in entries if each.startswith(self.line.value))
            self._recallable = [*reversed(alike), self.line.value]
            self._recalled = len(alike)
        self._recalled = min(max(self._recalled + step, 0), len(self._recallable) - 1)
        self.line.value = self._recallable[self._recalled]
        self.line.action_end()

    async def action_complete(self) -> None:
        whole = await self._completer.get_suggestion(self.line.value)
        if whole and whole != self.line.value:
            self.line.value = whole
            self.line.action_end()
        else:
            self.screen.focus_next()

    def action_page(self, step: int) -> None:
        self._log.scroll_relative(y=step * self._log.size.height, animate=False)

    def action_interrupt(self) -> None:
        self._interrupted.set()
        self._interrupted, self._unfinished, self.line.placeholder = Event(), "", self._engine.hint

    @work
    async def _answer(self, entry: str, echo: str, interrupted: Event) -> None:
        async with self._one_at_a_time:
            reply = await asyncio.to_thread(self._enter, entry, interrupted)
        self._log.write(
            Text.assemble((printable(echo[-2000:]), "bold"), (f"  {fuel_note(reply)}", "dim"))
        )
        self._write(reply.text)
        self._write(complaint(entry, reply), str(self.get_component_rich_style("repl--error")))

    def _write(self, text: str | None, style: str = "") -> None:
        if text:
            lines = printable(text).split("\n")[-_LINES_KEPT:]
            self._log.write(Text("\n".join(line[:2000] for line in lines), style))

    def _enter(self, entry: str, interrupted: Event) -> Reply:
        conditions = replace(
            self._surroundings.conditions(self._engine.language), cancel=interrupted
        )
        try:
            return self._engine.enter(entry, conditions, self._document.source)
        except Cancelled:
            return Reply(refusal="interrupted")
