"""The open documents: which is shown, and keeping each of them safe."""

import asyncio
from collections.abc import Callable, Sequence

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Select, Static, TextArea

import languages
from languages.record import Language
from litetui.app.edit.document_pane import DocumentPane
from litetui.app.picker import Picker
from litetui.app.plain import complain, plain, tell
from litetui.app.surroundings import Surroundings
from litetui.app.tab import WorkTab
from litetui.editing.document import Document
from litetui.editing.recovery import Recovery
from litetui.errors import UserError
from litetui.places import examples

_SECONDS_UNPROTECTED, _SECONDS_BETWEEN_LOOKS = 0.25, 1.0


class Shelf(WorkTab):
    def __init__(
        self, opened: Sequence[Document], surroundings: Surroundings, key: Callable[[str], str]
    ) -> None:
        """`key` names the key of an action."""
        super().__init__()
        self._surroundings, self._recovery = surroundings, Recovery()
        self._recovered = self._recovery.take_over()
        self.documents = _merged(opened, self._recovered)
        missing = [
            name for name in languages.NAMES if all(d.language != name for d in self.documents)
        ]
        self.documents += [Document.of_example(examples(name)[0]) for name in missing]
        self.current = self.documents[0]
        # Made when first shown, so that only one language is loaded for the first frame.
        self._panes = {self.current: DocumentPane(self.current, surroundings)}
        self._listed = self._choices()
        self._picker = Picker(self._listed, allow_blank=False, compact=True)
        self._tip = f"Type here, or {key('show_generate')} to describe a program"
        self._is_keeping_soon = self._has_complained = False

    @property
    def pane(self) -> DocumentPane:
        return self._panes[self.current]

    @property
    def language_name(self) -> str:
        return self.current.language

    def compose(self) -> ComposeResult:
        yield Horizontal(self._picker, Static(plain(self._tip, "dim")), id="shelf")
        yield self.pane

    def on_mount(self) -> None:
        self.set_interval(_SECONDS_BETWEEN_LOOKS, self._look_at_disk)
        if self._recovered:
            tell(self, f"Recovered unsaved work: {', '.join(d.name for d in self._recovered)}")

    def on_unmount(self) -> None:
        self.keep_unsaved()
        self._recovery.close()

    def focus_main(self) -> None:
        self.pane.editor.focus()

    def action_owners(self) -> dict[str, Widget]:
        return {"edit": self, "pane": self.pane, "editor": self.pane.editor}

    async def show(self, document: Document) -> None:
        same_file = (each for each in self.documents if each.path and each.path == document.path)
        self.current = document = next(same_file, document)
        if document not in self.documents:
            self.documents.append(document)
        if document not in self._panes:
            self._panes[document] = DocumentPane(document, self._surroundings)
            await self.mount(self._panes[document])
        for pane in self._panes.values():
            pane.display = pane is self.pane
        self.changed()
        self.focus_main()

    async def put_away(self, document: Document) -> None:
        others = [each for each in self.documents if each is not document]
        await self.show(
            others[-1] if others else Document.of_example(examples(document.language)[0])
        )
        self.documents.remove(document)
        await self._panes.pop(document).remove()
        self.changed()

    def put_text(self, document: Document, text: str) -> None:
        document.source = text
        if pane := self._panes.get(document):
            pane.editor.replace_all(text)

    def evaluate_again(self, is_affected: Callable[[Language], bool]) -> None:
        for pane in self._panes.values():
            if is_affected(pane.language):
                pane.results.refresh()

    def keep_unsaved(self) -> bool:
        """Gives whether it could."""
        try:
            self._recovery.keep([*self.documents])
        except (UserError, OSError) as error:
            complain(self, UserError(f"unsaved work is not being kept: {error}"))
            return False
        return True

    @on(TextArea.Changed)
    def changed(self) -> None:
        if (choices := self._choices()) != self._listed or self._picker.value is not self.current:
            with self._picker.prevent(Select.Changed):
                self._listed = choices
                self._picker.set_options(choices)
                self._picker.value = self.current
                # The label is redrawn only when the value changes.
                self._picker.mutate_reactive(type(self._picker).value)
        if not self._is_keeping_soon:
            self._is_keeping_soon = True
            self.set_timer(_SECONDS_UNPROTECTED, lambda: self.run_worker(self._keep_soon()))

    async def _keep_soon(self) -> None:
        self._is_keeping_soon = False
        if not self._has_complained:
            self._has_complained = not await asyncio.to_thread(self.keep_unsaved)

    @on(Select.Changed)
    async def _document_picked(self, event: Select.Changed) -> None:
        if isinstance(event.value, Document) and event.value is not self.current:
            await self.show(event.value)

    def _look_at_disk(self) -> None:
        for document in self.documents:
            try:
                if document.has_changed_on_disk():
                    self._follow_disk(document, document.on_disk())
            except (UserError, OSError) as error:
                complain(self, error)

    def _follow_disk(self, document: Document, text: str | None) -> None:
        if text is None:
            document.saved_source = None
            tell(self, f"{document.name} is gone from the disk. Saving writes it again.")
        elif document.is_unsaved and text != document.source:
            tell(
                self,
                f"{document.name} changed on disk, and has unsaved changes here. Both are kept.",
            )
        else:
            document.saved_source = text
            self.put_text(document, text)
            tell(self, f"{document.name} changed on disk, and was reloaded. Undo brings it back.")
        self.changed()

    def _choices(self) -> list[tuple[Content, Document]]:
        def label(document: Document) -> Content:
            status = "  unsaved" if document.is_unsaved else "" if document.path else "  example"
            return plain(document.name, "bold") + plain(status, "dim")

        return [(label(document), document) for document in self.documents]


def _merged(opened: Sequence[Document], recovered: Sequence[Document]) -> list[Document]:
    """Unsaved work takes the place of its file. A second version of one file stands apart."""
    by_path: dict[object, Document] = {each.path or each: each for each in opened}
    claimed = set()
    for document in recovered:
        if document.path in claimed:
            document.path = document.saved_source = None
        by_path[document.path or document] = document
        claimed |= {document.path} - {None}
    return [*by_path.values()]
