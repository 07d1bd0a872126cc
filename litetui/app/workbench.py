"""The app: three tabs, and what they share."""

import asyncio
import signal
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from importlib import import_module
from typing import Any, ClassVar

from textual import on, work
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import BindingType
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer, TabbedContent, TabPane

import languages
from litetui.app.dialogs import Choose, Page
from litetui.app.edit.tab import EditTab
from litetui.app.help import help_text
from litetui.app.keys import ACTIONS, bindings, key_for, keymap
from litetui.app.plain import complain, tell
from litetui.app.surroundings import Surroundings
from litetui.app.tab import WorkTab
from litetui.editing.document import Document
from litetui.errors import UserError
from litetui.places import examples
from litetui.preferences import Preferences, remember_theme

_TABS = ("edit", "generate", "train")
# How long a busy thread can keep a keystroke waiting. Python's own choice is five times this.
_THREAD_TURN_SECONDS = 0.001


class Workbench(App[None]):
    TITLE = "litetui"
    CSS_PATH = "workbench.tcss"
    AUTO_FOCUS = "Editor"
    BINDINGS: ClassVar[list[BindingType]] = bindings("app")

    def __init__(
        self,
        documents: Sequence[Document] = (),
        surroundings: Surroundings | None = None,
        notices: Sequence[str] = (),
    ) -> None:
        preferences = Preferences.load()
        self._keys = keymap(preferences.keys)
        super().__init__()
        if (theme := (preferences.theme or "").lower()) in self.available_themes:
            self.theme = theme
        self._remembered_theme = self.theme
        self.surroundings, self._notices = surroundings or Surroundings(), notices
        self.edit = EditTab(documents, self.surroundings, partial(key_for, chosen=self._keys))
        # The others are made when they are first shown, which keeps the first frame quick.
        self._tabs: dict[str, WorkTab] = {"edit": self.edit}
        self.set_keymap(self._keys)

    def compose(self) -> ComposeResult:
        with TabbedContent():
            for name in _TABS:
                title = f"{name.title()} [dim]{key_for(f'show_{name}', self._keys)}"
                yield TabPane(title, *[self.edit] * (name == "edit"), id=name)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        sys.setswitchinterval(_THREAD_TURN_SECONDS)
        self.theme_changed_signal.subscribe(self, lambda _: self._remember_theme())
        if not self.is_headless:
            for number in (signal.SIGHUP, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, self._leave_at_once, number)
        for notice in self._notices:
            tell(self, notice)
        if self.surroundings.watched:
            # Through our own queue, so that it cannot overlap another change of tab.
            self.call_after_refresh(self.call_later, self.show_tab, "train")

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        active = self._tabs.get(self.query_one(TabbedContent).active)
        owners: dict[str, App[None] | Widget] = {
            "app": self,
            **(active.action_owners() if active else {}),
        }
        for name, action in ACTIONS.items():
            if owner := owners.get(action.owner):
                yield SystemCommand(
                    action.title, key_for(name, self._keys), partial(owner.run_action, name)
                )
        yield SystemCommand("Theme", "It is remembered", self.action_change_theme)
        for language in languages.NAMES:
            for path in examples(language):
                example = partial(self.open_document, Document.of_example(path))
                yield SystemCommand(f"Example: {path.name}", language, example)

    async def open_document(self, document: Document) -> None:
        await self.show_tab("edit")
        await self.edit.show(document)

    async def show_tab(self, name: str) -> WorkTab:
        tabs = self.query_one(TabbedContent)
        if tabs.active != name:
            # Or the focus, as it leaves the hidden tab, would bring that tab back.
            tabs.screen.set_focus(None)
            with tabs.prevent(TabbedContent.TabActivated):
                tabs.active = name
        if name not in self._tabs:
            self._tabs[name] = import_module(f"litetui.app.{name}.tab").new_tab(self.surroundings)
            await tabs.get_pane(name).mount(self._tabs[name])
        self._tabs[name].focus_main()
        return self._tabs[name]

    @on(TabbedContent.TabActivated)
    async def _tab_clicked(self, event: TabbedContent.TabActivated) -> None:
        if event.pane.id == event.tabbed_content.active:
            await self.show_tab(event.tabbed_content.active)

    @on(WorkTab.EditWanted)
    async def _edit(self, event: WorkTab.EditWanted) -> None:
        await self.open_document(event.document)

    @on(WorkTab.GenerateWanted)
    async def _generate(self, event: WorkTab.GenerateWanted) -> None:
        tab: Any = await self.show_tab("generate")
        tab.use_model(event.model, event.language)

    @on(Surroundings.HostChosen)
    def _use_host(self, event: Surroundings.HostChosen) -> None:
        self.surroundings.hosted = event.hosted
        self.edit.evaluate_again(lambda language: bool(language.host_words))

    @on(Surroundings.ScriptRecorded)
    def _hold_script(self, event: Surroundings.ScriptRecorded) -> None:
        self.surroundings.recorded_script = event.script

    async def action_show_edit(self) -> None:
        await self.show_tab("edit")

    async def action_show_generate(self) -> None:
        await self.show_tab("generate")

    async def action_show_train(self) -> None:
        await self.show_tab("train")

    def action_help(self) -> None:
        self.push_screen(Page(help_text(self._keys)))

    def action_card(self) -> None:
        active = self._tabs.get(self.query_one(TabbedContent).active, self.edit)
        self.push_screen(
            Page(languages.find(active.language_name or self.edit.current.language).card)
        )

    @work
    async def action_candles(self) -> None:
        from litetui.app.market_dialog import MarketDialog

        if chosen := await self.push_screen_wait(MarketDialog(self.surroundings.current_market())):
            self.surroundings.market, notices = chosen
            tell(self, "\n".join([f"{len(chosen[0].series):,} candles", *notices]))
            self.edit.evaluate_again(lambda language: language.needs_market)

    async def action_quit(self) -> None:
        unsaved = [document.name for document in self.edit.documents if document.is_unsaved]
        if not unsaved:
            self.exit()
        elif not isinstance(self.screen, Choose):
            question = Choose(f"Not saved: {', '.join(unsaved)}", "Keep for next time", "Discard")
            self.push_screen(question, self._quit_with)

    def _quit_with(self, answer: str | None) -> None:
        if answer == "Discard":
            self.edit.documents.clear()
        if answer and self.edit.keep_unsaved():
            self.exit()

    def _leave_at_once(self, signal_number: int) -> None:
        self.edit.keep_unsaved()
        self.exit(return_code=128 + signal_number)

    def _remember_theme(self) -> None:
        if self.theme != self._remembered_theme:
            self._remembered_theme = self.theme
            try:
                remember_theme(self.theme)
            except (UserError, OSError) as error:
                complain(self, error)
