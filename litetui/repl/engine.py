"""Adds files, the card and completion to a language's own REPL."""

import os
from dataclasses import replace

from kit import SourceMap
from languages.record import Conditions, Language, Reply
from litetui.editing.completion import Completion, completions
from litetui.errors import UserError, describe
from litetui.files import read_source

QUIT = (":quit", ":q", ":exit")
_OWN_COMMANDS = {
    "load": "FILE: work on this program",
    "card": "show the language's one-page reference",
}


class Engine:
    def __init__(self, language: Language) -> None:
        self.language, self._repl = language, language.new_repl()
        self.hint = self._repl.hint
        # A file's program. While there is none, the one in the editor is used.
        self._loaded: str | None = None
        self._names: list[str] = []

    def is_complete(self, entry: str) -> bool:
        return self._repl.is_complete(entry)

    def enter(self, entry: str, conditions: Conditions, edited: str = "") -> Reply:
        command, _, argument = entry.strip().partition(" ")
        if command == ":card":
            return Reply(self.language.card.rstrip())
        if command == ":load":
            reply = self._load(argument.strip(), conditions, edited)
        else:
            reply = self._repl.enter(
                entry, edited if self._loaded is None else self._loaded, conditions
            )
        if command == ":help":
            own = "".join(f"\n:{name:<7} {does}" for name, does in _OWN_COMMANDS.items())
            return replace(reply, text=reply.text + own)
        # Noted now, because a strategy's are slow to find and completion must not wait.
        self._names = [*self._repl.visible_variables()]
        return reply

    def complete(self, before_cursor: str, *, hosted: bool = False) -> list[Completion]:
        if not before_cursor.startswith(":"):
            return completions(self.language, before_cursor, self._names, hosted=hosted)
        own = {name: command.__doc__ or "" for name, command in self._repl.commands().items()}
        typed = before_cursor[1:]
        known = (own | _OWN_COMMANDS).items()
        return [
            Completion(name, len(typed), does) for name, does in known if name.startswith(typed)
        ]

    def _load(self, name: str, conditions: Conditions, edited: str) -> Reply:
        try:
            source = read_source(os.path.expanduser(name.strip("\"'"))) if name else edited  # noqa: PTH111
        except (UserError, OSError) as error:
            return Reply(refusal=describe(error))
        if not (name or edited):
            return Reply(refusal=f"name a file, as in `:load mine.{self.language.name}`")
        reply = self._repl.load(source, conditions)
        if not reply.refusal:
            self._loaded = source if name else None
        return reply


def complaint(entry: str, reply: Reply) -> str | None:
    return SourceMap(entry, "entry").render(reply.error) if reply.error else reply.refusal


def fuel_note(reply: Reply) -> str:
    return "" if reply.fuel_used is None else f"fuel {reply.fuel_used:,}"
