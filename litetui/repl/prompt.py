"""The line-mode front end, on prompt_toolkit."""

import os
from collections.abc import Iterable, Iterator

from prompt_toolkit import PromptSession, print_formatted_text
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.filters import has_focus
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.history import History as PromptHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import PygmentsLexer
from prompt_toolkit.styles import Style

from kit import printable
from languages.highlighting import lexer_for
from languages.record import Conditions, Reply
from litetui.editing.indentation import next_indent
from litetui.repl.engine import QUIT, Engine, complaint, fuel_note
from litetui.repl.history import History

# The terminal's own colours, so that light and dark backgrounds both work.
_STYLE = Style.from_dict(
    {
        "prompt": "bold",
        "pygments.keyword": "ansiblue bold",
        "pygments.name.builtin": "ansicyan",
        "pygments.literal.number": "ansimagenta",
        "pygments.literal.string": "ansigreen",
        "pygments.comment": "ansibrightblack italic",
        "pygments.operator": "noinherit",
        "fuel": "ansibrightblack",
        "error": "ansired",
    }
)


def converse(engine: Engine, conditions: Conditions, first: str | None, *, vi: bool) -> None:
    name = engine.language.name
    session: PromptSession[str] = PromptSession(
        FormattedText([("class:prompt", f"{name}> ")]),
        prompt_continuation="... ".rjust(len(name) + 2),
        multiline=True,
        lexer=PygmentsLexer(lexer_for(name)),
        style=_STYLE,
        include_default_pygments_style=False,
        completer=_Completer(engine, conditions.hosted),
        history=_History(name),
        auto_suggest=AutoSuggestFromHistory(),
        key_bindings=_keys(engine),
        vi_mode=vi,
        enable_open_in_editor=True,
        tempfile_suffix=f".{name}",
        reserve_space_for_menu=5,
    )
    _say("fuel", f"Try: {engine.hint}   Tab completes, ctrl+r searches, ctrl+d quits.")
    while True:
        try:
            entry, first = first or session.prompt(), None
            if entry.strip() in QUIT:
                return
            if entry.strip():
                _show(entry, engine.enter(entry, conditions))
        except KeyboardInterrupt:
            _say("fuel", "interrupted")
        except EOFError:
            return


def _show(entry: str, reply: Reply) -> None:
    _say("", reply.text)
    _say("error", complaint(entry, reply))
    _say("fuel", fuel_note(reply))


def _say(style: str, text: str | None) -> None:
    if text:
        print_formatted_text(FormattedText([(f"class:{style}", printable(text))]), style=_STYLE)


def _keys(engine: Engine) -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter", filter=has_focus("DEFAULT_BUFFER"))
    def _(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        document = buffer.document
        # A blank last line gives up on an entry, and so shows what is wrong with it.
        if engine.is_complete(buffer.text) or (
            document.on_last_line and not document.current_line.strip()
        ):
            buffer.validate_and_handle()
        else:
            buffer.insert_text("\n" + next_indent(document.current_line_before_cursor))

    return keys


class _Completer(Completer):
    def __init__(self, engine: Engine, hosted: bool) -> None:
        self._engine, self._hosted = engine, hosted

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        typed, ending = document.current_line_before_cursor, f".{self._engine.language.name}"
        if typed.startswith(":load "):
            files = PathCompleter(
                expanduser=True,
                file_filter=lambda name: name.endswith(ending) or os.path.isdir(name),  # noqa: PTH112
            )
            yield from files.get_completions(Document(typed.removeprefix(":load ")), complete_event)
            return
        for each in self._engine.complete(typed, hosted=self._hosted):
            yield Completion(each.word, -each.typed, display_meta=each.help)


class _History(PromptHistory):
    def __init__(self, language: str) -> None:
        super().__init__()
        self._kept = History(language)

    def load_history_strings(self) -> Iterable[str]:
        return reversed(self._kept.entries())

    def store_string(self, string: str) -> None:
        self._kept.add(string)
