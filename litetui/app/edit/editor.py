"""The text area: colours from the language's own keywords, and problems underlined."""

import re
from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual.widgets import TextArea

from kit import Diagnostic, SourceMap, printable
from languages.record import Language

_PIECES = re.compile(
    r'(?P<comment>//.*|/\*.*?(?:\*/|$))|(?P<string>"(?:\\.|[^"\\])*"?)'
    r"|(?P<number>[0-9]\w*)|(?P<word>\w+)"
)
_COLOURED_COLUMNS = 2000
_MOST_UNDERLINES = 100


class Editor(TextArea):
    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"editor--{kind}" for kind in (*_PIECES.groupindex, "problem")
    }

    def __init__(self, language: Language, source: str) -> None:
        self._keywords = language.lexer.keywords
        self._underlines: dict[int, list[tuple[int, int]]] = {}
        super().__init__(source, soft_wrap=False, show_line_numbers=True, tab_behavior="indent")
        self.indent_width = 2
        # Its style would paint over the colours of the very line that is being typed.
        self.highlight_cursor_line = False

    def underline(self, source: SourceMap, problems: Iterable[Diagnostic]) -> None:
        """Marks each problem on the line where it starts."""
        self._underlines = {}
        for start, end in [each.span for each in problems if each.span][:_MOST_UNDERLINES]:
            line, column = source.locate(start)
            self._underlines.setdefault(line - 1, []).append((column - 1, column - 1 + end - start))
        # The cache of drawn lines knows nothing of our styles.
        self.notify_style_update()
        self.refresh()

    def get_line(self, line_index: int) -> Text:
        line = printable(self.document.get_line(line_index))
        text = Text(line, end="", no_wrap=True)
        marks = [
            (piece.lastgroup, *piece.span())
            for piece in _PIECES.finditer(line, 0, _COLOURED_COLUMNS)
            if piece.lastgroup != "word" or piece[0] in self._keywords
        ]
        marks += [("problem", *span) for span in self._underlines.get(line_index, ())]
        for kind, start, end in marks:
            text.stylize(self.get_component_rich_style(f"editor--{kind}"), start, end)
        return text
