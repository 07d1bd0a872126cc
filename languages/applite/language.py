"""applite, as the application sees it."""

from dataclasses import dataclass, replace

from kit import Diagnostic, DiagnosticError
from languages.applite.analysis import analyse
from languages.applite.app import App
from languages.applite.grammar import DECODING_GRAMMAR, LEXER, parse
from languages.applite.limits import DEFAULT_FUEL
from languages.applite.nodes import Node, outline
from languages.applite.probing import probe
from languages.applite.repl import AppRepl
from languages.applite.rewards import REWARDS
from languages.core.grammar import WORDS
from languages.record import Conditions, Language, Outcome

_WORDS = {
    "state": "state n = 0;  first: an integer, boolean or string that lasts",
    "label": 'label "Count: " + n;  shows a value',
    "button": 'button "Add" { ... }  runs its statements when clicked',
    "input": "input name;  edits a string state",
    "row": "row { ... }  widgets side by side",
    "col": "col { ... }  widgets one under another",
}


@dataclass(frozen=True)
class AppOutcome(Outcome):
    # The app as the events left it, and what it then showed.
    app: App | None = None
    nodes: list[Node] | None = None


def _run(source: str, conditions: Conditions) -> Outcome:
    try:
        fuel = conditions.fuel_or(DEFAULT_FUEL)
        app = App(source, fuel=fuel, cancel=conditions.cancel, profiled=conditions.detailed)
    except DiagnosticError as refusal:
        return Outcome.failed(refusal.diagnostic)
    first = last = _render(app)
    faults: list[Diagnostic | None] = []
    most_fuel = app.fuel.used
    for event in conditions.events:
        try:
            app.handle(event)
            faults.append(None)
        except DiagnosticError as fault:
            faults.append(fault.diagnostic)
        most_fuel = max(most_fuel, app.fuel.used)
    if conditions.events:
        last = _render(app)
    record = {
        "first": _record(first),
        "faults": [fault and fault.record() for fault in faults],
        "last": _record(last),
    }
    nodes = last if isinstance(last, list) else None
    return AppOutcome(
        outline(nodes) + "\n" if nodes else "",
        record,
        max(most_fuel, app.fuel.used),
        next((each for each in (first, *faults, last) if isinstance(each, Diagnostic)), None),
        gate=None if nodes else "it shows nothing",
        profile=app.profile(),
        app=app,
        nodes=nodes,
    )


def _probe(source: str, conditions: Conditions) -> Outcome:
    outcome = _run(source, conditions)
    if outcome.rung != "ok":
        return outcome
    assert isinstance(outcome, AppOutcome) and outcome.app
    try:
        return replace(outcome, behaviour=tuple(probe(outcome.app)))
    except DiagnosticError as fault:
        return Outcome.failed(fault.diagnostic)


def _render(app: App) -> list[Node] | Diagnostic:
    try:
        return app.render()
    except DiagnosticError as fault:
        return fault.diagnostic


def _record(render: list[Node] | Diagnostic) -> dict[str, object]:
    if isinstance(render, Diagnostic):
        return {"error": render.record()}
    return {"tree": [node.record() for node in render]}


LANGUAGE = Language(
    name="applite",
    lexer=LEXER,
    default_fuel=DEFAULT_FUEL,
    fuel_per="event",
    decoding_grammar=DECODING_GRAMMAR,
    parse=parse,
    analyse=lambda source, _conditions: analyse(source),
    run=_run,
    probe=_probe,
    established="type-checks, and no trial click or keystroke faulted",
    words=WORDS | _WORDS,
    new_repl=AppRepl,
    rewards=REWARDS,
)
