"""A run's rounds: a row for each, and the figures of one in full."""

from itertools import accumulate

from textual.content import Content
from textual.widgets import DataTable

from litetui.app.plain import plain
from litetui.training.events import Round, RunState, duration

# Each rung has a shade as well as a colour, for terminals without colours.
_RUNGS = {
    "compile": ("░", "$text-error"),
    "run": ("▒", "$text-accent"),
    "gate": ("▓", "$text-primary"),
    "ok": ("█", "$text-success"),
}
# What the other columns take.
_FIGURES_WIDTH = 54


class RoundTable(DataTable[Content]):
    def __init__(self) -> None:
        super().__init__(cursor_type="row", cursor_foreground_priority="renderable")
        self.border_title = "Rounds, with ★ the selected one"
        self._state = RunState()
        self._shown: list[Round] = []

    @property
    def chosen(self) -> Round | None:
        return self._shown[self.cursor_row] if self.cursor_row < len(self._shown) else None

    def show(self, state: RunState) -> None:
        if state is not self._state or state.rounds != self._shown:
            is_following = state is not self._state or self.cursor_row >= len(self._shown) - 1
            self._state, self._shown = state, [*state.rounds]
            self._draw(len(self._shown) - 1 if is_following else self.cursor_row)

    def on_resize(self) -> None:
        self._draw(self.cursor_row)

    def _draw(self, cursor: int) -> None:
        k = self._shown[0].validation.k if self._shown else "k"
        width = min(max(self.size.width - _FIGURES_WIDTH, 8), 60)
        self.clear(columns=True)
        widths = {
            "": 12,
            "ladder": width,
            "ok": 4,
            "pass@1": 6,
            f"pass@{k} ": 7,
            "keys": 4,
            "loss": 5,
        }
        for label, each in widths.items():
            self.add_column(label, width=each)
        for played in self._shown:
            scored, samples = played.validation, sum(played.ladder.values())
            figures = (
                f"{played.ladder['ok'] / samples:.0%}" if samples else "",
                f"{scored.pass_at_1.rate:.1%}",
                f"{scored.pass_at_k.rate:.1%}",
                str(scored.distinct_keys),
                "" if played.loss is None else f"{played.loss:.3f}",
            )
            name = plain(played.name + " ★" * (played is self._state.selected))
            self.add_row(name, _histogram(played.ladder, width), *map(plain, figures))
        self.move_cursor(row=max(cursor, 0))


def details(played: Round, state: RunState) -> Content:
    scored = played.validation
    peak = max(each.validation.distinct_keys for each in state.rounds)
    rungs = [plain(f"{_RUNGS[r][0]} {r} {n}", _RUNGS[r][1]) for r, n in played.ladder.items()]
    admitted = [plain(f"admitted {played.admitted}")] if rungs else [plain("No self-play yet")]
    fuel = "; fuel: min {:,}, median {:,}, max {:,}".format(*played.fuel) if played.fuel else ""
    lines = [
        Content("  ").join([*rungs, *admitted, plain(duration(played.seconds))]),
        plain(f"pass@1 {scored.pass_at_1}, pass@{scored.k} {scored.pass_at_k}"),
        plain(f"keys {scored.distinct_keys} (peak {peak}), shapes {scored.distinct_shapes}{fuel}"),
        *(plain(warning, "$text-warning") for warning in played.warnings),
    ]
    return Content("\n").join(lines)


def _histogram(ladder: dict[str, int], width: int) -> Content:
    bar, total = Content(), sum(ladder.values())
    for rung, so_far in zip(ladder, accumulate(ladder.values()), strict=True):
        shade, style = _RUNGS[rung]
        bar += plain(shade * (round(width * so_far / total) - len(bar)), style)
    return bar
