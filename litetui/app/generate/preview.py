"""One candidate: its text and verdict, beside its output, backtest or running app."""

import asyncio
from dataclasses import replace

from textual import work
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from languages.record import Conditions, Language
from litetui.app.edit.colouring import coloured
from litetui.app.generate.candidate_list import STYLES, Entry
from litetui.app.plain import plain
from litetui.app.views import view_for
from litetui.app.views.base import OutcomeView

_COLOURS = {
    "keyword": "bold $text-primary",
    "builtin": "$text-success",
    "number": "$text-accent",
    "string": "$text-success",
    "comment": "italic dim",
}
_MOST_LINES = 200


class Preview(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self._text = Static()
        self._views: dict[str, OutcomeView] = {}
        self._previewed: str | None = None
        self._one_at_a_time = asyncio.Lock()

    def compose(self) -> ComposeResult:
        yield VerticalScroll(self._text, classes="framed")

    def show(self, entry: Entry | None, language: Language, conditions: Conditions) -> None:
        if entry is None or isinstance(entry, str):
            self._text.update(highlighted(entry or "", language))
            source = None
        else:
            verdict = plain(f"\n\n{entry.verdict}", STYLES[entry.status])
            self._text.update(highlighted(source := entry.source, language) + verdict)
        if source != self._previewed:
            self._previewed = source
            for view in self._views.values():
                view.display = False
            if source is not None:
                self._run(source, language, conditions)

    @work
    async def _run(self, source: str, language: Language, conditions: Conditions) -> None:
        async with self._one_at_a_time:
            if source != self._previewed:
                return
            outcome = await asyncio.to_thread(
                language.run, source, replace(conditions, detailed=True)
            )
            if language.name not in self._views:
                view = self._views[language.name] = view_for(language.name)
                view.display = False
                await self.mount(view)
            await self._views[language.name].present(outcome, conditions)
            self._views[language.name].display = source == self._previewed


def highlighted(source: str, language: Language) -> Content:
    lines = []
    for text in source.rstrip().split("\n")[:_MOST_LINES]:
        line = plain(text[:2000])
        for kind, start, end in coloured(language.name, line.plain):
            line = line.stylize(_COLOURS[kind], start, end)
        lines.append(line)
    return Content("\n").join(lines)
