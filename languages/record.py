"""The `Language` record: all that the application knows of a language."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.resources import files
from threading import Event
from typing import TYPE_CHECKING, Literal, Self

from kit import Diagnostic, DiagnosticError, Lexer, Usage
from kit.hashing import hex64
from languages.core.formatting import layout
from languages.core.keys import novelty_key, shape_key

if TYPE_CHECKING:
    from languages.applite import AppEvent
    from languages.backtestlite import Market
    from languages.core.analysis import Analysis
    from languages.core.repl import CoreRepl
    from languages.rewards import Rewards

# Where a program was stopped, or "ok" if it was not.
Rung = Literal["compile", "run", "gate", "ok"]
RUNGS: tuple[Rung, ...] = ("compile", "run", "gate", "ok")


@dataclass(frozen=True)
class Conditions:
    """What a run depends on beside its source. Each language reads the parts that it has."""

    fuel: int | None = None
    output_bytes: int | None = None
    market: "Market | None" = None
    events: Sequence["AppEvent"] = ()
    cancel: Event | None = None
    # Worth the time when a person will read the outcome: a fuel profile, and a backtest in full.
    detailed: bool = False
    # In ticks. What a backtest's percentages are of.
    capital: int | None = None
    # Whether calls reach the bundled host.
    hosted: bool = False

    @property
    def required_market(self) -> "Market":
        if self.market is None:
            raise ValueError("a strategy needs a market to run on")
        return self.market

    def fuel_or(self, default: int) -> int:
        return default if self.fuel is None else self.fuel


@dataclass(frozen=True)
class Outcome:
    """One run, as people, scripts and rankings each need it."""

    text: str
    record: Mapping[str, object]
    # The most that one run, bar or event used, where that is known.
    fuel_used: int | None = None
    error: Diagnostic | None = None
    # Why a program that ran clean is of no use all the same.
    gate: str | None = None
    notice: str | None = None
    # Two programs count as the same when this is equal.
    behaviour: Hashable = None
    # What the run showed to be amiss, short of a fault.
    warnings: Sequence[Diagnostic] = ()
    profile: Sequence[Usage] = ()

    @classmethod
    def failed(cls, error: Diagnostic) -> Self:
        return cls("", {"error": error.record()}, error=error)

    @property
    def rung(self) -> Rung:
        return self.error.stage if self.error else "gate" if self.gate else "ok"


@dataclass(frozen=True)
class Reply:
    text: str = ""
    fuel_used: int | None = None
    # Its span is in the entry.
    error: Diagnostic | None = None
    # Any other reason why the entry could not be carried out.
    refusal: str | None = None


@dataclass(frozen=True)
class Language:
    name: str
    lexer: Lexer
    default_fuel: int
    # What gets a fresh tank of fuel.
    fuel_per: str
    decoding_grammar: str
    parse: Callable[[str], object]
    analyse: Callable[[str, Conditions], "Analysis"]
    run: Callable[[str, Conditions], Outcome]
    # Like `run`, but exercises the program enough to compare its behaviour with another's.
    probe: Callable[[str, Conditions], Outcome]
    # What a clean probe establishes, and no more.
    established: str
    # One line of help for each keyword and builtin.
    words: Mapping[str, str]
    new_repl: Callable[[], "CoreRepl"]
    rewards: "Rewards"
    # Puts right what a model cannot know when it writes it, and changes nothing else.
    mend: Callable[[str], str] = str
    needs_market: bool = False
    # Help for what the bundled host adds. Empty if the language takes no host.
    host_words: Mapping[str, str] = field(default_factory=dict)
    # For each builtin, a pattern that matches a spec which asks for it by name.
    spec_terms: Mapping[str, str] = field(default_factory=dict)

    @property
    def card(self) -> str:
        return (files("languages") / self.name / "card.md").read_text(encoding="utf-8")

    def check(self, source: str) -> list[Diagnostic]:
        return self.analyse(source, Conditions()).findings

    def format(self, source: str) -> str:
        """Raises `DiagnosticError` if `source` does not parse."""
        self.parse(source)
        return layout(source, self.lexer)

    def keys(self, source: str) -> tuple[str, str]:
        """The novelty key and the shape key. What does not parse has the first for both."""
        novelty = novelty_key(source, has_strings=self.lexer.has_strings)
        try:
            return hex64(novelty), hex64(shape_key(self.parse(source)))
        except DiagnosticError:
            return hex64(novelty), hex64(novelty)

    def examine(self, source: str, conditions: Conditions) -> Outcome:
        """Probes a program, and faults it too for a mistake in a branch that the probe missed."""
        outcome = self.probe(source, conditions)
        if outcome.error:
            return outcome
        analysis = self.analyse(source, conditions)
        if analysis.errors:
            return replace(outcome, error=analysis.errors[0])
        return replace(outcome, warnings=[*analysis.findings, *outcome.warnings])
