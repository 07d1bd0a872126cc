"""A browser for one round's samples, with the reason for each verdict."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import OptionList, Select, Static

import languages
from languages.record import RUNGS
from litetui.app.generate.preview import highlighted
from litetui.app.picker import Picker
from litetui.app.plain import plain
from litetui.training.attempts import Attempt


class SampleBrowser(ModalScreen[None]):
    AUTO_FOCUS = "#samples"
    BINDINGS: ClassVar[list[BindingType]] = [("escape,q", "dismiss", "Close")]

    def __init__(self, title: str, practice: list[Attempt], validation: list[Attempt]) -> None:
        super().__init__()
        groups = {"practice": practice, "admitted": [each for each in practice if each.admitted]}
        groups |= {rung: [each for each in practice if each.rung == rung] for rung in RUNGS}
        groups["validation"] = validation
        groups["validation, wrong"] = [each for each in validation if each.rung != "ok"]
        self._title = title
        self._groups = {name: group for name, group in groups.items() if group}
        self._listed: list[Attempt] = []

    def compose(self) -> ComposeResult:
        choices = [(f"{name} ({len(group)})", name) for name, group in self._groups.items()]
        with Horizontal(classes="tools"):
            yield Static(plain(f" {self._title}", "bold"))
            yield Picker(choices, allow_blank=False, compact=True)
        with Horizontal():
            yield OptionList(id="samples", classes="framed")
            with VerticalScroll(classes="framed") as frame:
                frame.border_subtitle = "Esc closes"
                yield Static(id="sample")

    @on(Select.Changed)
    def _list(self, event: Select.Changed) -> None:
        self._listed = self._groups[str(event.value)]
        samples = self.query_one("#samples", OptionList).set_options(
            plain(f"{each.rung + '+' * each.admitted:<8}", _style(each)) + plain(each.spec[:120])
            for each in self._listed
        )
        samples.highlighted = 0

    @on(OptionList.OptionHighlighted, "#samples")
    def _show(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_index < len(self._listed):
            sample = self._listed[event.option_index]
            passed = f"fuel {sample.fuel:,}" + ", admitted to training" * sample.admitted
            self.query_one("#sample", Static).update(
                plain(f"{sample.spec}\n", "italic")
                + plain(f"{sample.rung}: {sample.reason or passed}\n\n", _style(sample))
                + highlighted(sample.source, languages.find(sample.language))
            )


def _style(sample: Attempt) -> str:
    return "$text-success" if sample.rung == "ok" else "$text-error"
