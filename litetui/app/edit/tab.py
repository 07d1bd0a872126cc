"""The Edit tab: which documents are open, and their files."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input, Select, TextArea

import languages
from languages.record import Conditions
from litetui.app.dialogs import Ask, Confirm
from litetui.app.edit.document import Document
from litetui.app.edit.document_pane import DocumentPane
from litetui.app.plain import complain, plain, tell
from litetui.errors import UserError
from litetui.places import examples


class EditTab(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+l", "next_document", "Next file"),
        Binding("ctrl+r", "toggle_repl", "REPL"),
        Binding("ctrl+s", "save", "Save"),
        Binding("ctrl+o", "open", "Open", show=False),
    ]

    def __init__(self, opened: Sequence[Document], conditions: Callable[[str], Conditions]) -> None:
        super().__init__()
        missing = [name for name in languages.NAMES if all(d.language != name for d in opened)]
        self.documents = [*opened, *(Document.of_example(examples(name)[0]) for name in missing)]
        self.current = self.documents[0]
        self._conditions = conditions
        # Made when first shown, so that only one language is loaded for the first frame.
        self._panes = {self.current: DocumentPane(self.current, conditions)}
        self._listed = self._choices()

    @property
    def pane(self) -> DocumentPane:
        return self._panes[self.current]

    def compose(self) -> ComposeResult:
        yield Select(self._listed, allow_blank=False, compact=True)
        yield self.pane

    def focus_main(self) -> None:
        self.pane.editor.focus()

    async def show(self, document: Document) -> None:
        same_file = (each for each in self.documents if each.path and each.path == document.path)
        self.current = document = next(same_file, document)
        if document not in self.documents:
            self.documents.append(document)
        if document not in self._panes:
            self._panes[document] = DocumentPane(document, self._conditions)
            await self.mount(self._panes[document])
        for pane in self._panes.values():
            pane.display = pane is self.pane
        self._list_documents()
        self.focus_main()

    @on(Select.Changed)
    async def _document_picked(self, event: Select.Changed) -> None:
        if isinstance(event.value, Document) and event.value is not self.current:
            await self.show(event.value)

    @on(TextArea.Changed)
    def _list_documents(self) -> None:
        picker, choices = self.query_one(Select), self._choices()
        with picker.prevent(Select.Changed):
            if choices != self._listed:
                self._listed = choices
                picker.set_options(choices)
            picker.value = self.current
            # The label is redrawn only when the value changes.
            picker.mutate_reactive(type(picker).value)

    async def action_next_document(self) -> None:
        await self.show(
            self.documents[(self.documents.index(self.current) + 1) % len(self.documents)]
        )

    def action_toggle_repl(self) -> None:
        line = self.pane.query_one("ReplPane Input", Input)
        (self.pane.editor if line.has_focus else line).focus()

    @work
    async def action_open(self) -> None:
        if name := await self.app.push_screen_wait(Ask("Open or create which file?")):
            try:
                await self.show(Document.of_file(Path(name)))
            except (UserError, OSError) as error:
                complain(self, error)

    @work
    async def action_save(self, elsewhere: bool = False) -> None:
        document, path = self.current, None if elsewhere else self.current.path
        if path is None:
            name = await self.app.push_screen_wait(Ask("Save as which file?", document.name))
            if not name:
                return
            ending = f".{document.language}"
            path = Path(name if name.lower().endswith(ending) else name + ending)
        try:
            question = Confirm(f"{path} holds other text. Replace it?", "Replace")
            if not document.would_overwrite(path) or await self.app.push_screen_wait(question):
                document.save(path)
                self._list_documents()
                tell(self, f"Saved {document.path}")
        except (UserError, OSError) as error:
            complain(self, error)

    def _choices(self) -> list[tuple[Content, Document]]:
        def label(document: Document) -> Content:
            status = "  unsaved" if document.is_unsaved else "" if document.path else "  example"
            return plain(document.name, "bold") + plain(status, "dim")

        return [(label(document), document) for document in self.documents]
