"""`litetui build`."""

import sys
from argparse import Namespace
from pathlib import Path

from kit import DiagnosticError, SourceMap
from litetui.artifacts import build
from litetui.cli.options import conditions_from, language_for, require_apart
from litetui.cli.output import notice
from litetui.errors import UserError
from litetui.files import STDIN, display_name, read_source, write_bytes


def main(arguments: Namespace) -> int:
    language = language_for(arguments.file, arguments.lang)
    if language.name != "prooflite":
        raise UserError(f"only prooflite can be built, and this is {language.name}")
    require_apart(arguments)
    if arguments.out == STDIN and arguments.target == "wasm" and sys.stdout.isatty():
        raise UserError("a wasm module is not text: give -o a file's name")
    source, conditions = read_source(arguments.file), conditions_from(arguments, language)
    render = SourceMap(source, display_name(arguments.file)).render
    try:
        content = build(source, arguments.target, conditions)
    except DiagnosticError as refusal:
        notice(render(refusal.diagnostic))
        return 1
    if arguments.out == STDIN:
        sys.stdout.buffer.write(content)
    else:
        write_bytes(Path(arguments.out), content)
    if errors := language.analyse(source, conditions).errors:
        notice(render(errors[0]))
        notice("note: it was built all the same, and faults if it gets there, as `run` does")
    notice(f"built with a limit of {conditions.fuel_or(language.default_fuel):,} fuel, and not run")
    return 0
