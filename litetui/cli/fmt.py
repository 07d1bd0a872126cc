"""`litetui fmt`."""

import sys
from argparse import Namespace
from pathlib import Path

from kit import DiagnosticError, SourceMap
from litetui.cli.options import language_for
from litetui.cli.output import notice, result
from litetui.files import STDIN, display_name, read_source, write_source


def main(arguments: Namespace) -> int:
    # All are read first, so that a bad name changes no file.
    files = [
        (file, language_for(file, arguments.lang), read_source(file)) for file in arguments.files
    ]
    status = 0
    for file, language, source in files:
        try:
            formatted = language.format(source)
        except DiagnosticError as error:
            notice(SourceMap(source, display_name(file)).render(error.diagnostic))
            status = 1
            continue
        if arguments.check:
            if formatted != source:
                result(f"{display_name(file)} is not formatted\n")
                status = 1
        elif file == STDIN and sys.stdout.isatty():
            result(formatted.replace("\r\n", "\n"))
        elif file == STDIN:
            # An editor will put this in place of its text, so every character must survive.
            sys.stdout.buffer.write(formatted.encode())
        elif formatted != source:
            write_source(Path(file), formatted)
            notice(f"formatted {file}")
    return status
