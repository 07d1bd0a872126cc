"""`litetui repl`."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from itertools import chain

import languages
from kit import MAX_SOURCE_BYTES
from litetui.cli.options import conditions_from
from litetui.cli.output import notice, result
from litetui.errors import UserError
from litetui.files import STDIN, decoded, display_name, language_of, read_source
from litetui.preferences import Preferences
from litetui.repl.engine import QUIT, Engine, complaint, fuel_note


def main(arguments: Namespace) -> int:
    subject, first = arguments.subject, None
    if subject not in languages.NAMES:
        if "." not in subject:
            raise UserError(f"the languages are {', '.join(languages.NAMES)}")
        read_source(subject)
        subject, first = language_of(subject), f":load {subject}"
    language = languages.find(subject)
    engine, conditions = Engine(language), conditions_from(arguments, language)
    if sys.stdin.isatty():
        from litetui.repl.prompt import converse

        converse(engine, conditions, first, vi=arguments.vi or Preferences.load().vi)
        return 0
    status = 0
    for entry in chain(filter(None, [first]), _piped_entries(engine)):
        reply = engine.enter(entry, conditions)
        result(reply.text and reply.text + "\n")
        for line in filter(None, (complaint(entry, reply), fuel_note(reply))):
            notice(line)
        status |= bool(reply.error or reply.refusal)
    return status


def _piped_entries(engine: Engine) -> Iterator[str]:
    """Each entry as soon as it is whole, so that another program can hold a conversation."""
    entry = ""
    for number, raw in enumerate(iter(lambda: sys.stdin.buffer.readline(MAX_SOURCE_BYTES), b""), 1):
        line = decoded(raw, display_name(STDIN), number)
        # An `if` is whole only once the next line proves not to be its `else`.
        if (
            entry
            and line.strip()
            and not line.lstrip().startswith("else")
            and engine.is_complete(entry)
        ):
            yield entry.rstrip()
            entry = ""
        if not entry and line.strip() in QUIT:
            return
        entry += line if entry or line.strip() else ""
        might_go_on = entry.lstrip().startswith("if") or not (entry and engine.is_complete(entry))
        if not might_go_on or len(entry) > MAX_SOURCE_BYTES:
            yield entry.rstrip()
            entry = ""
    if entry:
        yield entry.rstrip()
