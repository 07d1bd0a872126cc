"""The form that starts a run, with the device that it found and a time estimate."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Grid, Horizontal, Vertical, VerticalGroup
from textual.message import Message
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Select, Static

import languages
from litetui.app.picker import Picker
from litetui.app.plain import complaining, plain
from litetui.app.surroundings import Surroundings
from litetui.app.typing_order import LineField
from litetui.errors import UserError, describe
from litetui.generation.kept_tasks import kept_tasks_path
from litetui.training.events import duration
from litetui.training.hardware import Hardware, find_hardware
from litetui.training.inputs import Inputs
from litetui.training.planning import Wish, weight_count
from litetui.training.run_folder import RunFolder
from litetui.training.run_index import known_runs, new_run_path

_EXTRAS = {
    "base": "bundled, a run or checkpoint, or a hub id or folder",
    "tasks": "your own task file, or: kept",
    "corpus": "a file of your own programs",
    "rounds": "of self-play, at most",
}


class RunForm(VerticalGroup):
    @dataclass
    class Created(Message):
        run: RunFolder

    def __init__(self, surroundings: Surroundings) -> None:
        super().__init__()
        self._surroundings = surroundings
        self._extras: dict[str, str] = {}
        self._hardware: asyncio.Task[Hardware] | None = None

    def compose(self) -> ComposeResult:
        names = [(name, (name,)) for name in languages.NAMES] + [("all three", languages.NAMES)]
        rewards = [("right answers", "task"), ("any valid program", "validity")]
        with Horizontal(classes="tools"):
            yield Picker(names, allow_blank=False, compact=True, id="languages")
            yield Picker(rewards, allow_blank=False, compact=True, id="reward")
            yield Picker(
                [("quick", True), ("full", False)], allow_blank=False, compact=True, id="quick"
            )
            yield Button("More…", id="more", compact=True)
            yield Button("Start", "success", id="start", compact=True)
        yield Static("looking for a device…", id="estimate")

    @on(Select.Changed)
    @work(exclusive=True, group="estimate")
    async def _estimate(self) -> None:
        try:
            hardware = await self._found_hardware()
            text = await asyncio.to_thread(_estimate, Wish(*self._asked()), hardware)
            self.query_one("#estimate", Static).update(plain(text))
        except (UserError, OSError) as error:
            self.query_one("#estimate", Static).update(plain(describe(error), "$text-error"))

    @on(Button.Pressed, "#more")
    @work
    async def _ask_for_more(self) -> None:
        if (extras := await self.app.push_screen_wait(Extras(self._extras))) is not None:
            self._extras = extras
            self._estimate()

    @on(Button.Pressed, "#start")
    @work
    async def _start(self) -> None:
        start = self.query_one("#start", Button)
        if start.label != "Start":
            return
        start.label = "Wait…"
        with complaining(self):
            hardware, asked = await self._found_hardware(), self._asked()
            self.post_message(self.Created(await asyncio.to_thread(self._create, *asked, hardware)))
        start.label = "Start"

    async def _found_hardware(self) -> Hardware:
        self._hardware = self._hardware or asyncio.create_task(asyncio.to_thread(find_hardware))
        return await asyncio.shield(self._hardware)

    def _asked(self) -> tuple[dict[str, Any], bool]:
        choices: dict[str, Any] = {
            name: self.query_one(f"#{name}", Select).value for name in ("languages", "reward")
        }
        if base := self._extras.get("base"):
            choices["base"] = str(Path(base).expanduser())
        if rounds := self._extras.get("rounds"):
            if not (rounds.isdecimal() and len(rounds) < 5):
                raise UserError("the rounds must be a whole number, under 10,000")
            choices["rounds"] = int(rounds)
        return choices, bool(self.query_one("#quick", Select).value)

    def _create(self, choices: dict[str, Any], is_quick: bool, hardware: Hardware) -> RunFolder:
        require_no_trainer(self._surroundings)
        names, market = choices["languages"], self._surroundings.market
        is_own_market = "stratlite" in names and market and not market.synthetic
        inputs = Inputs.read(
            self._files("tasks", names),
            self._files("corpus", names),
            market if is_own_market else None,
        )
        return Wish(choices, is_quick, inputs).run_in(new_run_path(names), lambda: hardware)

    def _files(self, kind: str, names: tuple[str, ...]) -> dict[str, Path]:
        if not (typed := self._extras.get(kind)):
            return {}
        if (kind, typed) == ("tasks", "kept"):
            if kept := {n: kept_tasks_path(n) for n in names if kept_tasks_path(n).exists()}:
                return kept
            raise UserError("no task has been kept in the Generate tab for this language")
        if len(names) > 1:
            raise UserError(f"a file of {kind} is for one language: choose it in the form")
        return {names[0]: Path(typed).expanduser()}


def require_no_trainer(surroundings: Surroundings) -> None:
    for run in filter(surroundings.is_training, known_runs()):
        raise UserError(f"{run.path.name} is still training: wait for it, or stop it")


def _estimate(wish: Wish, hardware: Hardware) -> str:
    settings = wish.settings(hardware)
    seconds = hardware.seconds_for(settings, weight_count(settings.base))
    how = "LoRA on" if settings.tuning == "lora" else "All of"
    return f"{how} {Path(settings.base).name}, on {hardware.name}: about {duration(seconds)}"


class Extras(ModalScreen[dict[str, str] | None]):
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss(None)", "Cancel")]

    def __init__(self, values: dict[str, str]) -> None:
        super().__init__()
        self._values = values

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static("All are optional. Strategies train on the candles that the editor has.")
            with Grid(classes="form"):
                for name, hint in _EXTRAS.items():
                    yield Static(name.title())
                    yield LineField(self._values.get(name), hint, name=name, compact=True)
            yield Horizontal(Button("Use these", "primary", compact=True), classes="bar")

    @on(Input.Submitted)
    @on(Button.Pressed)
    def _accept(self) -> None:
        self.dismiss({str(each.name): each.value.strip() for each in self.query(Input)})
