"""The Train tab. It starts trainers and reads their folders; it never trains."""

import asyncio
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Button, DataTable, ProgressBar, Select, Sparkline, Static

from litetui.app.dialogs import Page
from litetui.app.keys import bindings
from litetui.app.picker import Picker
from litetui.app.plain import complaining, plain
from litetui.app.surroundings import Surroundings
from litetui.app.tab import WorkTab
from litetui.app.train.form import RunForm, require_no_trainer
from litetui.app.train.rounds import RoundTable, details
from litetui.app.train.samples import SampleBrowser
from litetui.errors import UserError, describe
from litetui.training import trainer
from litetui.training.comparison import compare
from litetui.training.events import Round, RunState
from litetui.training.run_folder import RunFolder
from litetui.training.run_index import known_runs

_SECONDS_BETWEEN_LOOKS = 0.5
_INTRODUCTION = (
    "Start downloads a small model, teaches it the language, then lets it practise with the "
    "verifier as its only judge. A run goes on after you quit."
)


class TrainTab(WorkTab):
    BINDINGS: ClassVar[list[BindingType]] = bindings("train")

    def __init__(self, surroundings: Surroundings) -> None:
        super().__init__()
        self._surroundings = surroundings
        self._runs = Picker[RunFolder]([], prompt="no run chosen", compact=True, id="run")
        self._rounds, self._loss = RoundTable(), Sparkline()
        self._state, self._state_of = RunState(), self._runs.selection

    def compose(self) -> ComposeResult:
        yield RunForm(self._surroundings)
        with Horizontal(classes="tools"):
            yield self._runs
            yield Button("Stop", "error", id="stop", compact=True)
            yield Button("Resume", "primary", id="resume", compact=True)
            yield Button("Compare", id="compare", compact=True)
        yield Static(id="status")
        yield ProgressBar(total=1, show_eta=False, show_percentage=False)
        yield self._rounds
        yield Static(id="details")
        yield self._loss

    def on_mount(self) -> None:
        self.set_interval(_SECONDS_BETWEEN_LOOKS, self._look)

    def action_owners(self) -> dict[str, Widget]:
        return {"train": self}

    def focus_main(self) -> None:
        self._list_runs(self._runs.selection or self._surroundings.watched)
        (self._rounds if self._runs.selection else self.query_one("#start")).focus()

    @on(DataTable.RowSelected)
    @work
    async def action_samples(self) -> None:
        with complaining(self):
            run, played = self._chosen_round()
            pools = await asyncio.to_thread(
                lambda: [run.pool(kind, played.number) for kind in ("round", "validation")]
            )
            if not any(pools):
                raise UserError(f"the samples of {played.name} are gone")
            self.app.push_screen(SampleBrowser(played.name, *pools))

    def action_try_checkpoint(self) -> None:
        with complaining(self):
            run, played = self._chosen_round()
            is_exported = played is self._state.selected and run.model.exists()
            model = run.path if is_exported else run.checkpoint(played.number)
            if not model.exists():
                raise UserError(f"the checkpoint of {played.name} has been pruned")
            self.post_message(self.GenerateWanted(str(model), run.settings.languages[0]))

    @on(Button.Pressed, "#compare")
    @work
    async def action_compare(self) -> None:
        with complaining(self):
            self.app.push_screen(Page(plain(await asyncio.to_thread(compare, self._all_runs()))))

    @on(RunForm.Created)
    def _start(self, event: RunForm.Created) -> None:
        self._launch(event.run)

    @on(Button.Pressed, "#resume")
    def _resume(self) -> None:
        if run := self._runs.selection:
            self._launch(run)

    @on(Button.Pressed, "#stop")
    def _stop(self) -> None:
        if run := self._runs.selection:
            ours = self._surroundings.trainers.get(run.path)
            with complaining(self):
                ours.terminate() if ours and ours.poll() is None else trainer.stop(run)

    def _chosen_round(self) -> tuple[RunFolder, Round]:
        if not (self._state_of and self._rounds.chosen):
            raise UserError("no round has finished yet")
        return self._state_of, self._rounds.chosen

    def _launch(self, run: RunFolder) -> None:
        with complaining(self):
            require_no_trainer(self._surroundings)
            self._surroundings.trainers[run.path] = trainer.launch(run)
            self._list_runs(run)
            self._rounds.focus()

    def _all_runs(self) -> list[RunFolder]:
        watched = self._surroundings.watched
        return [*dict.fromkeys([*known_runs(), *([watched] if watched else [])])]

    def _list_runs(self, chosen: RunFolder | None) -> None:
        runs = self._all_runs()
        with self._runs.prevent(Select.Changed):
            self._runs.set_options(
                (plain(f"{run.path.name}  ") + plain(str(run.path.parent), "dim"), run)
                for run in runs
            )
            if runs:
                self._runs.value = chosen if chosen in runs else runs[0]
        self._show()

    def _look(self) -> None:
        if self.is_on_screen:
            self._show()

    @on(Select.Changed, "#run")
    def _show(self) -> None:
        run, status = self._runs.selection, plain(_INTRODUCTION)
        if run != self._state_of:
            self._state, self._state_of = RunState(), run
        # Before the log is read, or a run that ends in between would look as if it had died.
        state, running = self._state, run is not None and self._surroundings.is_training(run)
        if run:
            try:
                status = _status(run, run.state(state), running)
            except (UserError, OSError) as error:
                status = plain(describe(error), "$text-error")
        running = running and not state.finished
        self.query_one("#status", Static).update(status)
        self.query_one("#stop").display = running
        self.query_one("#resume").display = bool(run) and not running and not state.finished
        bar, fraction = self.query_one(ProgressBar), state.progress and state.progress.fraction
        bar.display = running
        bar.update(progress=fraction or 0)
        if self._loss.data != state.losses:
            self._loss.data = [*state.losses]
            self._loss.border_title = f"Loss {state.losses[-1]:.3f}" if state.losses else None
        self._loss.display = bool(state.losses)
        self._rounds.show(state)
        self._show_details()

    @on(DataTable.RowHighlighted)
    def _show_details(self) -> None:
        played = self._rounds.chosen
        self.query_one("#details", Static).update(details(played, self._state) if played else "")


def new_tab(surroundings: Surroundings) -> WorkTab:
    return TrainTab(surroundings)


def _status(run: RunFolder, state: RunState, running: bool) -> Content:
    if state.finished:
        return plain(str(state.ended), "bold")
    if running:
        return plain(str(state.progress if state.progress and not state.ended else "starting"))
    if state.ended:
        return plain(str(state.ended), "$text-warning")
    said = f"; its last words are in {run.trainer_log.name}" * run.trainer_log.exists()
    return plain(f"the trainer is gone{said}", "$text-error")
