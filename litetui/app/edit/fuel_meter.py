"""One line: how many problems there are, and the fuel that was used, can be used and may be."""

from textual.content import Content
from textual.widget import Widget

from kit import Diagnostic, SourceMap
from languages.core.analysis import Analysis
from litetui.app.plain import plain

_CELLS = 10


class FuelMeter(Widget):
    def __init__(self, limit: int, per: str) -> None:
        super().__init__()
        self._limit, self._per = limit, per
        self.forget()

    def forget(self) -> None:
        self._verdict, self._bound_text = plain("checking…", "dim"), ""
        self._bound: int | None = None
        self.used: int | None = None
        self._is_dry = False
        self.refresh()

    def show_analysis(self, analysis: Analysis, source: SourceMap) -> None:
        self._bound, self._bound_text = analysis.fuel_bound, ""
        if analysis.unbounded_loop:
            self._bound_text = (
                f"depends on values, line {source.line_of(analysis.unbounded_loop[0])}"
            )
        elif self._bound is not None:
            self._bound_text = (
                f"bound {self._bound:,}" if self._bound < 10**12 else "bound over 10^12"
            )
        self.refresh()

    def show_findings(self, findings: list[Diagnostic]) -> None:
        errors = sum(each.severity == "error" for each in findings)
        if errors:
            self._verdict = plain(f"✗ {errors} error{'s' * (errors > 1)}", "$text-error")
        elif findings:
            self._verdict = plain(
                f"! {len(findings)} warning{'s' * (len(findings) > 1)}", "$text-warning"
            )
        else:
            self._verdict = plain("no problems", "$text-success")
        self.refresh()

    def show_used(self, used: int | None, *, is_dry: bool = False) -> None:
        self.used, self._is_dry = self._limit if is_dry else used, is_dry
        self.refresh()

    def render(self) -> Content:
        def cells(amount: int | None) -> int:
            return min(_CELLS, -(-(amount or 0) * _CELLS // max(self._limit, 1)))

        used = cells(self.used)
        possible = max(cells(self._bound), used)
        bar = plain("█" * used, "$error" if self._is_dry else "$success")
        bar += plain("▒" * (possible - used), "$warning") + plain("·" * (_CELLS - possible), "dim")
        amount = "ran dry" if self._is_dry else "" if self.used is None else f"used {self.used:,}"
        figures = " · ".join(
            filter(None, (amount, self._bound_text, f"limit {self._limit:,} per {self._per}"))
        )
        meter = plain("  fuel ") + (bar + " " if len(figures) + 29 <= self.size.width else "")
        return self._verdict + meter + plain(figures)
