"""The Train tab. It starts trainers and reads their folders; it never trains."""

from dataclasses import replace
from pathlib import Path
from subprocess import Popen

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Button, DataTable, ProgressBar, Select, Sparkline, Static

import languages
from languages.record import RUNGS
from litetui.app.plain import complain, plain
from litetui.app.surroundings import Surroundings
from litetui.app.tab import WorkTab
from litetui.errors import UserError, describe
from litetui.training import settings, trainer
from litetui.training.events import Round, RunState
from litetui.training.run_folder import RunFolder
from litetui.training.run_index import known_runs, new_run_path

_SECONDS_BETWEEN_LOOKS = 0.5
_INTRODUCTION = (
    "Start downloads a small model, teaches it the language, then lets it practise with the "
    "verifier as its only judge. A run goes on after you quit."
)


class TrainTab(WorkTab):
    def __init__(self) -> None:
        super().__init__()
        self._launched: dict[Path, Popen[bytes]] = {}
        self._shown_rounds: list[Round] = []

    def compose(self) -> ComposeResult:
        choices = [(name, (name,)) for name in languages.NAMES] + [("all three", languages.NAMES)]
        lengths = [("quick: under 10 minutes", True), ("full: larger and slower", False)]
        with Horizontal(classes="bar"):
            yield Select(choices, allow_blank=False, compact=True, id="languages")
            yield Select(lengths, allow_blank=False, compact=True, id="quick")
            yield Button("Start", "success", id="start", compact=True)
        with Horizontal(classes="bar"):
            yield Select[RunFolder]([], prompt="no run chosen", compact=True, id="run")
            yield Button("Stop", "error", id="stop", compact=True)
            yield Button("Resume", "primary", id="resume", compact=True)
        yield Static(id="status")
        yield ProgressBar(total=1, show_eta=False)
        yield DataTable(cursor_type="none")
        yield Sparkline()

    def on_mount(self) -> None:
        table = self.query_one(DataTable)
        table.add_columns("", *RUNGS, "admitted", "loss", "solved", "time")
        table.border_title = "Rounds: where samples stopped, and validation tasks solved"
        self.query_one(Sparkline).border_title = "Loss"
        self.set_interval(_SECONDS_BETWEEN_LOOKS, self._look)

    def focus_main(self) -> None:
        self._list_runs(self._run)
        self.query_one("#start").focus()

    @on(Button.Pressed, "#start")
    def _start(self) -> None:
        names = self.query_one("#languages", Select).selection or ()
        preset = settings.QUICK if self.query_one("#quick", Select).value else settings.FULL
        try:
            self._require_ready()
            self._launch(RunFolder.create(new_run_path(names), replace(preset, languages=names)))
        except (UserError, OSError) as error:
            complain(self, error)

    @on(Button.Pressed, "#resume")
    def _resume(self) -> None:
        try:
            self._require_ready()
            if self._run:
                self._launch(self._run)
        except (UserError, OSError) as error:
            complain(self, error)

    @on(Button.Pressed, "#stop")
    def _stop(self) -> None:
        if run := self._run:
            if self._is_our_trainer_alive(run):
                self._launched[run.path].terminate()
            else:
                trainer.stop(run)

    @property
    def _run(self) -> RunFolder | None:
        return self.query_one("#run", Select).selection

    def _require_ready(self) -> None:
        trainer.require_training_libraries()
        for run in filter(self._is_running, known_runs()):
            raise UserError(f"{run.path.name} is still training: wait for it, or stop it")

    def _launch(self, run: RunFolder) -> None:
        self._launched[run.path] = trainer.launch(run)
        self._list_runs(run)

    def _is_our_trainer_alive(self, run: RunFolder) -> bool:
        return run.path in self._launched and self._launched[run.path].poll() is None

    def _is_running(self, run: RunFolder) -> bool:
        return self._is_our_trainer_alive(run) or run.is_claimed()

    def _list_runs(self, chosen: RunFolder | None) -> None:
        runs, picker = known_runs(), self.query_one("#run", Select)
        picker.set_options((plain(run.path.name), run) for run in runs)
        if runs:
            picker.value = chosen if chosen in runs else runs[0]
        self._show()

    def _look(self) -> None:
        if self.is_on_screen:
            self._show()

    @on(Select.Changed, "#run")
    def _show(self) -> None:
        run, state, status = self._run, RunState(), plain(_INTRODUCTION)
        # Before the log is read, or a run that ends in between would look as if it had died.
        running = run is not None and self._is_running(run)
        if run:
            try:
                state = run.state()
                status = _status(run, state, running) + plain(f"\n{run.path}", "dim")
            except (UserError, OSError) as error:
                status = plain(describe(error), "$text-error")
        running = running and not state.finished
        self.query_one("#status", Static).update(status)
        self.query_one("#stop").display = running
        self.query_one("#resume").display = bool(run) and not running and not state.finished
        bar, fraction = self.query_one(ProgressBar), state.progress and state.progress.fraction
        bar.visible = running
        bar.update(total=None if fraction is None else 1, progress=fraction or 0)
        self.query_one(Sparkline).data = state.losses
        self.query_one(Sparkline).visible = bool(state.losses)
        if state.rounds != self._shown_rounds:
            self._shown_rounds = state.rounds
            self.query_one(DataTable).clear().add_rows(map(_row, state.rounds))


def new_tab(_surroundings: Surroundings) -> WorkTab:
    return TrainTab()


def _status(run: RunFolder, state: RunState, running: bool) -> Content:
    if state.finished:
        return plain(f"{state.ended}. Press F3 to generate.", "$text-success")
    if running:
        return plain(str(state.progress if state.progress and not state.ended else "starting"))
    if state.ended:
        return plain(str(state.ended), "$text-warning")
    return plain(
        f"the trainer is gone; its last words are in {run.trainer_log.name}", "$text-error"
    )


def _row(played: Round) -> list[str]:
    counts = [*map(played.ladder.get, RUNGS), played.admitted if played.ladder else None]
    return [
        played.name,
        *("" if count is None else str(count) for count in counts),
        "" if played.loss is None else f"{played.loss:.3f}",
        f"{played.solved}/{played.validation_tasks}",
        f"{played.seconds:.0f} s",
    ]
