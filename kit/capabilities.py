"""Capability tables: all that a program may ask of its host, declared once.

The same declaration checks each call, writes the reference page, and gives the manifest.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from kit.diagnostics import Diagnostic, DiagnosticError, Span, compile_error
from kit.hashing import fnv1a64
from kit.lexer import IDENTIFIER


@dataclass(frozen=True)
class Capability:
    """A host function. Types are symbols such as `i64`; `cost` is extra fuel for each call."""

    module: str
    name: str
    params: Sequence[str] = ()
    result: str | None = None
    cost: int = 0
    doc: str = ""

    def __post_init__(self) -> None:
        # A copy, so that a list cannot change after it was validated.
        object.__setattr__(self, "params", tuple(self.params))

    @property
    def signature(self) -> str:
        return f"{self.module}.{self.name}({','.join(self.params)})->{self.result or '()'}"

    def wrong_count(self, given: int, call: Span) -> Diagnostic:
        message = f"`{self.signature}` takes {len(self.params)} argument(s), not {given}"
        return Diagnostic("E0208", message, call, "run")

    def wrong_type(self, position: int, argument: Span) -> Diagnostic:
        message = f"argument {position + 1} of `{self.signature}` must be {self.params[position]}"
        return Diagnostic("E0208", message, argument, "run")


class CapabilityTable:
    """A validated snapshot. An unusable declaration raises E0210."""

    def __init__(self, entries: Iterable[Capability] = (), keywords: Collection[str] = ()) -> None:
        self._by_name: dict[str, Capability] = {}
        for entry in entries:
            _validate(entry)
            if entry.name in keywords:
                raise unusable(f"`{entry.name}` is a keyword")
            if entry.name in self._by_name:
                raise unusable(f"`{entry.name}` is declared twice")
            self._by_name[entry.name] = entry

    def __iter__(self) -> Iterator[Capability]:
        return iter(self._by_name.values())

    def find(self, name: str) -> Capability | None:
        return self._by_name.get(name)

    def manifest(self) -> str:
        rows = (f"{i} {entry.signature} cost={entry.cost}\n" for i, entry in enumerate(self))
        return "caplite-manifest/1\n" + "".join(rows)

    def manifest_hash(self) -> int:
        return fnv1a64(self.manifest().encode())

    def docs(self) -> str:
        """The table as Markdown."""
        rows = ["| Capability | Extra fuel | Does |", "| --- | --- | --- |"]
        for entry in self:
            doc = " ".join(entry.doc.split()).replace("|", "\\|")
            rows.append(f"| `{entry.signature}` | {entry.cost} | {doc} |")
        return "\n".join(rows) + "\n"


def unusable(reason: str) -> DiagnosticError:
    return compile_error("E0210", f"the capability table is unusable: {reason}")


def _validate(entry: Capability) -> None:
    results = () if entry.result is None else (entry.result,)
    for symbol in (entry.module, entry.name, *entry.params, *results):
        if not (isinstance(symbol, str) and IDENTIFIER.fullmatch(symbol)):
            raise unusable(f"{symbol!r} is not an identifier")
    if type(entry.cost) is not int or entry.cost < 0:
        raise unusable(f"the cost of `{entry.name}` must be a whole number, 0 or more")
