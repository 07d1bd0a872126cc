"""The app: three tabs, and what they share."""

import asyncio
import glob
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import work
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer, TabbedContent, TabPane

import languages
from languages.backtestlite import Market
from languages.record import Conditions
from litetui.app.dialogs import Ask, Confirm, Page
from litetui.app.edit.document import Document
from litetui.app.edit.document_pane import DocumentPane
from litetui.app.edit.tab import EditTab
from litetui.app.generate_tab import GenerateTab
from litetui.app.plain import complain, tell
from litetui.app.train_tab import TrainTab
from litetui.candles.markets import conditions_for, load_market
from litetui.errors import UserError
from litetui.places import examples


class Workbench(App[None]):
    TITLE = "litetui"
    CSS_PATH = "workbench.tcss"
    AUTO_FOCUS = "Editor, Ask Input, Confirm Button, .page"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f1", "card", "Card"),
        Binding("f2", "tab('edit')", "Edit", show=False),
        Binding("f3", "tab('generate')", "Generate", show=False),
        Binding("f4", "tab('train')", "Train", show=False),
        Binding("ctrl+t", "candles", "Candles"),
        Binding("ctrl+q", "quit", "Quit", priority=True),
    ]

    def __init__(
        self,
        documents: Sequence[Document] = (),
        market: Market | None = None,
        notices: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self._market, self._notices = market, notices
        self.edit = EditTab(documents, self._conditions)
        self._tabs: dict[str, EditTab | GenerateTab | TrainTab] = {
            "edit": self.edit,
            "generate": GenerateTab(self._conditions),
            "train": TrainTab(),
        }

    def compose(self) -> ComposeResult:
        with TabbedContent():
            for key, (name, tab) in enumerate(self._tabs.items(), 2):
                yield TabPane(f"{name.title()} [dim]F{key}", tab, id=name)
        yield Footer()

    def on_mount(self) -> None:
        for notice in self._notices:
            tell(self, notice)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        yield from super().get_system_commands(screen)
        yield SystemCommand("Open a file", "Or create one (ctrl+o)", self.edit.action_open)
        yield SystemCommand("Save as", "Under another name", partial(self.edit.action_save, True))
        yield SystemCommand("Choose candles", "For every backtest (ctrl+t)", self.action_candles)
        for name in languages.NAMES:
            blank = Document(name, f"untitled.{name}", saved_source="")
            yield SystemCommand(f"New {name} program", "An empty one", partial(self._open, blank))
            for example in map(Document.of_example, examples(name)):
                yield SystemCommand(f"Example: {example.name}", name, partial(self._open, example))

    def on_tabbed_content_tab_activated(self, event: TabbedContent.TabActivated) -> None:
        self._tabs[event.pane.id or "edit"].focus_main()

    async def on_generate_tab_chosen(self, event: GenerateTab.Chosen) -> None:
        await self._open(event.document)

    def action_tab(self, name: str) -> None:
        # Or the focus, as it leaves the hidden tab, would bring that tab back.
        self.screen.set_focus(None)
        self.query_one(TabbedContent).active = name
        self._tabs[name].focus_main()

    def action_card(self) -> None:
        self.push_screen(Page(languages.find(self.edit.current.language).card))

    @work
    async def action_candles(self) -> None:
        question = "Backtest on which CSV file? * joins several, and nothing gives the sample."
        answer = await self.push_screen_wait(Ask(question))
        if answer is None:
            return
        try:
            matches = [] if Path(answer).exists() else sorted(glob.glob(answer))  # noqa: PTH207
            paths = (matches or [answer]) if answer else []
            self._market, notices = await asyncio.to_thread(load_market, paths)
        except (UserError, OSError) as error:
            complain(self, error)
            return
        tell(self, "\n".join([f"{len(self._market.series):,} candles", *notices]))
        for pane in self.edit.query(DocumentPane):
            if languages.find(pane.document.language).needs_market:
                pane.evaluate()

    async def action_quit(self) -> None:
        unsaved = [document.name for document in self.edit.documents if document.is_unsaved]
        if not unsaved:
            self.exit()
        elif not isinstance(self.screen, Confirm):
            question = Confirm(f"Not saved: {', '.join(unsaved)}", "Quit anyway")
            self.push_screen(question, lambda confirmed: self.exit() if confirmed else None)

    async def _open(self, document: Document) -> None:
        self.action_tab("edit")
        await self.edit.show(document)

    def _conditions(self, language: str) -> Conditions:
        return Conditions(market=self._market) if self._market else conditions_for([language])
