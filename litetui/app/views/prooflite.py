"""A prooflite program's output, and all that its host lets it do."""

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Select, Static

from kit.hashing import hex64
from languages.prooflite.bundled_host import BundledHost
from languages.prooflite.hosts import read_table
from languages.prooflite.language import ProofOutcome
from languages.record import Conditions, Outcome
from litetui.app.picker import Picker
from litetui.app.plain import plain
from litetui.app.surroundings import Surroundings
from litetui.app.views.base import OutcomeView
from litetui.app.views.lines import Lines

_CALLS_SHOWN = 3


class View(OutcomeView):
    BORDER_TITLE = "Output"

    def __init__(self) -> None:
        super().__init__()
        self._output, self._effects = Lines("output"), Static(id="effects")
        choices = [("no host: it can only print", False), ("the bundled host", True)]
        self._picker = Picker(choices, allow_blank=False, compact=True)
        self._hosted = self._effects.display = False

    def compose(self) -> ComposeResult:
        yield self._output
        yield self._effects
        yield self._picker

    def on_select_changed(self, event: Select.Changed) -> None:
        event.stop()
        if self._picker.value != self._hosted:
            self._hosted = bool(event.value)
            self.post_message(Surroundings.HostChosen(self._hosted))

    async def present(self, outcome: Outcome, conditions: Conditions) -> None:
        ending = {"compile": "it does not compile", "run": "stopped by a fault"}
        remark = ending.get(outcome.rung, outcome.gate)
        lines = outcome.text.splitlines() + [f"({remark})"] * bool(remark)
        self._output.show(len(lines), lines.__getitem__)
        if self._effects.display != conditions.hosted:
            self._picker.value = self._hosted = self._effects.display = conditions.hosted
        if conditions.hosted:
            host = outcome.host if isinstance(outcome, ProofOutcome) else None
            self._effects.update(_effects(host or BundledHost()))


def _effects(host: BundledHost) -> Content:
    table = read_table(host)
    lines = [plain("all it can call  fuel calls", "bold")]
    for each in table:
        usage, count = f"{each.name}({','.join(each.params)})", host.counts[each.name]
        lines.append(plain(f"{usage:<17}{each.cost:>4}{count:>6}", "" if count else "dim"))
    lines.append(plain(f"manifest {hex64(table.manifest_hash())}", "dim"))
    more = host.counts.total() - _CALLS_SHOWN
    calls = host.calls[:_CALLS_SHOWN] + [f"and {more:,} more"] * (more > 0)
    return Content("\n").join([*lines, *map(plain, calls)])
