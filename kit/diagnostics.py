"""Coded findings about a program, and the exception that carries one."""

from dataclasses import dataclass
from typing import Literal

# Half-open, counted in characters.
Span = tuple[int, int]
Stage = Literal["compile", "run"]
# Past this many, a source is hardly a program, and looking for more only takes time.
MAX_FINDINGS = 200


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """One finding. Programs may rely on `code`, `span` and `stage`; the wording can change."""

    code: str
    message: str
    span: Span | None = None
    stage: Stage = "compile"
    help: str | None = None
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        return f"{self.severity}[{self.code}]: {self.message}"

    def record(self) -> dict[str, object]:
        return {
            "stage": self.stage,
            "severity": self.severity,
            "code": self.code,
            "message": self.message,
            "span": list(self.span) if self.span else None,
            "help": self.help,
        }


class DiagnosticError(Exception):
    """A program was refused, or it faulted."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


def compile_error(
    code: str, message: str, span: Span | None = None, help: str | None = None
) -> DiagnosticError:
    return DiagnosticError(Diagnostic(code, message, span, "compile", help))


def run_error(
    code: str, message: str, span: Span | None = None, help: str | None = None
) -> DiagnosticError:
    return DiagnosticError(Diagnostic(code, message, span, "run", help))
