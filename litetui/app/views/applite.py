"""An app, running. What is done to it can be recorded as a script."""

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Button, Static

from kit import Cancelled, DiagnosticError
from languages.applite import App, Click, Node, Type
from languages.applite.language import AppOutcome
from languages.applite.recording import Recording
from languages.applite.script import short_form
from languages.core.repl import describe
from languages.core.tree import Value
from languages.record import Conditions, Outcome
from languages.rewards import BadTask
from litetui.app.plain import plain, tell
from litetui.app.surroundings import Surroundings
from litetui.app.views.base import OutcomeView
from litetui.app.views.stage import MOST_WIDGETS, Stage

_STATE_SHOWN = 300


class View(OutcomeView):
    BORDER_TITLE = "App"

    def __init__(self) -> None:
        super().__init__()
        self._stage, self._status = Stage(), Static(id="app-state")
        self._record = Button("Record", compact=True, id="record")
        self._running_app: App | None = None
        self._start: tuple[dict[str, Value], list[Node]] = {}, []
        self._recording: Recording | None = None

    def compose(self) -> ComposeResult:
        yield self._stage
        yield self._status
        yield Horizontal(
            Button("Restart", compact=True, id="restart"), self._record, classes="tools"
        )

    async def present(self, outcome: Outcome, conditions: Conditions) -> None:
        app, nodes = (
            (outcome.app, outcome.nodes) if isinstance(outcome, AppOutcome) else (None, None)
        )
        self._running_app, self._start = app, (dict(app.state) if app else {}, nodes or [])
        if self._recording:
            tell(self, "The program changed, so the recording was dropped.")
            self._set_recording(None)
        problem = "it does not compile" if app is None else str(outcome.error or outcome.gate or "")
        await self._draw(nodes or [], problem)

    @on(Button.Pressed, "#restart")
    async def _restart(self) -> None:
        if self._running_app:
            self._running_app.restore(self._start[0])
            self._set_recording(self._recording and Recording(self._start[1]))
            await self._draw(self._start[1], "")

    @on(Button.Pressed, "#record")
    async def _toggle_recording(self) -> None:
        if self._recording:
            steps = self._recording.script()
            script = short_form(steps) + "\n"
            self._set_recording(None)
            self.post_message(Surroundings.ScriptRecorded(short_form(steps, "; ")))
            self.post_message(self.SaveWanted("Save the script as which file?", ".script", script))
        elif self._running_app:
            self._set_recording(Recording(self._start[1]))
            await self._restart()

    @on(Stage.Acted)
    async def _handle(self, acted: Stage.Acted) -> None:
        app, event, problem = self._running_app, acted.event, ""
        if app is None:
            return
        before = app.state
        try:
            try:
                app.handle(event)
            except DiagnosticError as fault:
                problem = f"rolled back: {fault.diagnostic}"
            fuel = app.fuel.used if isinstance(event, Click) else 0
            nodes = app.render()
            if self._recording and not problem:
                self._recording.add(event, nodes)
        except DiagnosticError as fault:
            nodes, fuel, problem = [], 0, f"cannot be drawn: {fault.diagnostic}"
        except BadTask as refusal:
            app.restore(before)
            nodes, problem = app.render(), f"undone: {refusal}"
        except Cancelled:
            # The source has changed, and a new app is on its way.
            return
        self.post_message(self.Ran(max(fuel, app.fuel.used), app.profile()))
        await self._draw(nodes, problem, is_typing=isinstance(event, Type) and not problem)

    def _set_recording(self, recording: Recording | None) -> None:
        self._recording = recording
        self._record.label = "Stop and save" if recording else "Record"

    async def _draw(self, nodes: list[Node], problem: str, *, is_typing: bool = False) -> None:
        if not await self._stage.draw(nodes, is_typing=is_typing):
            problem = problem or f"only the first {MOST_WIDGETS} widgets are shown"
        state = describe(self._running_app.state)[:_STATE_SHOWN] if self._running_app else ""
        self.border_subtitle = (
            f"recording: {len(self._recording.events)} event(s)" if self._recording else ""
        )
        self._status.update(
            plain(problem + "\n" * bool(problem and state), "$text-error") + plain(state, "dim")
        )
