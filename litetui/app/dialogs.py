"""Small modal screens. Escape always backs out."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, OptionList, Static

from litetui.app.plain import plain


class Choose(ModalScreen[str | None]):
    """Gives the caption of the button that was pressed, or None for Cancel."""

    AUTO_FOCUS = "Button"
    BINDINGS: ClassVar[list[BindingType]] = [
        ("escape", "dismiss(None)", "Cancel"),
        ("right", "app.focus_next", ""),
        ("left", "app.focus_previous", ""),
    ]

    def __init__(self, question: str, *answers: str) -> None:
        super().__init__()
        self._question, self._answers = question, answers

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(plain(self._question))
            with Horizontal(classes="bar"):
                yield Button("Cancel", compact=True)
                yield from (
                    Button(each, "primary", name=each, compact=True) for each in self._answers
                )

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.name)


class Pick(ModalScreen[int | None]):
    """Gives the number of the line that was chosen."""

    AUTO_FOCUS = "OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss(None)", "Cancel")]

    def __init__(self, question: str, lines: list[str]) -> None:
        super().__init__()
        self._question, self._lines = question, lines

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(plain(self._question))
            yield OptionList(*map(plain, self._lines), compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)


class Page(ModalScreen[None]):
    """Text to read. A string must be our own Markdown."""

    AUTO_FOCUS = ".page"
    BINDINGS: ClassVar[list[BindingType]] = [("escape,f1,f5,q", "dismiss", "Close")]

    def __init__(self, text: str | Content) -> None:
        super().__init__()
        self._text = text

    def compose(self) -> ComposeResult:
        from textual.widgets import Markdown

        with VerticalScroll(classes="page") as page:
            page.border_subtitle = "Esc closes"
            yield Markdown(self._text) if isinstance(self._text, str) else Static(self._text)
