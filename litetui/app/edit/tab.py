"""The Edit tab's commands on files."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import ClassVar

from textual import on, work
from textual.app import SuspendNotSupported
from textual.binding import BindingType
from textual.widget import Widget

import languages
from kit import DiagnosticError, SourceMap
from languages.record import Conditions
from litetui.app.dialogs import Choose, Pick
from litetui.app.edit.shelf import Shelf
from litetui.app.file_dialog import AskFile, FileField
from litetui.app.keys import bindings
from litetui.app.plain import complain, complaining, tell
from litetui.app.views.base import OutcomeView
from litetui.artifacts import ENDINGS, build
from litetui.editing.document import Document
from litetui.editing.external import edited_with, editor_command
from litetui.errors import UserError
from litetui.files import write_bytes
from litetui.places import examples


class EditTab(Shelf):
    BINDINGS: ClassVar[list[BindingType]] = bindings("edit") + bindings("build")

    def action_owners(self) -> dict[str, Widget]:
        return super().action_owners() | ({"build": self} if self._can_build else {})

    @property
    def _can_build(self) -> bool:
        return self.current.language == "prooflite"

    async def action_next_document(self) -> None:
        following = (self.documents.index(self.current) + 1) % len(self.documents)
        await self.show(self.documents[following])

    @work
    async def action_new(self) -> None:
        chosen = await self.app.push_screen_wait(Pick("In which language?", [*languages.NAMES]))
        if chosen is not None:
            name = languages.NAMES[chosen]
            await self.show(Document(name, f"untitled.{name}", saved_source=""))

    @work
    async def action_open(self) -> None:
        bundled = {
            f"example: {path.name}": path for name in languages.NAMES for path in examples(name)
        }
        field = FileField([f".{name}" for name in languages.NAMES], extras=[*bundled])
        if name := await self.app.push_screen_wait(AskFile("Open or create which file?", field)):
            with complaining(self):
                example = bundled.get(name)
                await self.show(
                    Document.of_example(example) if example else Document.of_file(Path(name))
                )

    @work
    async def action_save(self) -> None:
        await self._save(self.current, self.current.path)

    @work
    async def action_save_as(self) -> None:
        await self._save(self.current, None)

    def action_reload(self) -> None:
        document = self.current
        with complaining(self):
            if (text := document.on_disk()) is None:
                raise UserError(f"{document.name} has no file")
            document.saved_source = text
            self.put_text(document, text)

    @work
    async def action_close(self) -> None:
        document = self.current
        question = Choose(f"{document.name} is not saved.", "Discard")
        if not document.is_unsaved or await self.app.push_screen_wait(question) == "Discard":
            await self.put_away(document)

    def action_external_editor(self) -> None:
        document = self.current
        failure: UserError | OSError | None = None
        self.keep_unsaved()
        try:
            command = editor_command()
            with self.app.suspend():
                # Textual does not resume if an exception leaves this block.
                try:
                    text = edited_with(command, document)
                except (UserError, OSError) as error:
                    failure = error
        except (UserError, SuspendNotSupported) as error:
            failure = UserError(str(error))
        if failure:
            complain(self, failure)
        elif text != document.source:
            self.put_text(document, text)

    def action_receipt(self) -> None:
        from litetui.receipts.writing import Work, receipt_text

        language = self.pane.language
        self._make(
            "Save the receipt as which file?",
            ".receipt.json",
            lambda source, given: receipt_text(Work("run", language, source, given)).encode(),
        )

    def action_build_wasm(self) -> None:
        self._build("wasm")

    def action_build_evm(self) -> None:
        self._build("evm")

    def _build(self, target: str) -> None:
        if self._can_build:
            question = "Save the build as which file?"
            self._make(question, ENDINGS[target], lambda text, given: build(text, target, given))

    @work(exclusive=True, group="making")
    async def _make(
        self, question: str, ending: str, make: Callable[[str, Conditions], bytes]
    ) -> None:
        document, source, cancel = self.current, self.current.source, Event()
        conditions = replace(self._surroundings.conditions(self.pane.language), cancel=cancel)
        try:
            content = await asyncio.to_thread(make, source, conditions)
        except DiagnosticError as refusal:
            complain(self, UserError(SourceMap(source, document.name).render(refusal.diagnostic)))
        else:
            await self._save_beside(document, question, ending, content)
        finally:
            cancel.set()

    @on(OutcomeView.SaveWanted)
    @work
    async def _save_for_view(self, event: OutcomeView.SaveWanted) -> None:
        await self._save_beside(self.current, event.question, event.ending, event.text.encode())

    async def _save_beside(
        self, document: Document, question: str, ending: str, content: bytes
    ) -> None:
        suggested = Path(document.name).stem + ending
        if path := await self._ask_path(question, Path(suggested).suffix, suggested):
            with complaining(self):
                if not path.exists() or await self._may_replace(path):
                    write_bytes(path, content)
                    tell(self, f"Saved {path.resolve()}")

    async def _save(self, document: Document, path: Path | None) -> None:
        ending = f".{document.language}"
        if path := path or await self._ask_path("Save as which file?", ending, document.name):
            with complaining(self):
                if not document.would_overwrite(path) or await self._may_replace(path):
                    document.save(path)
                    self.changed()
                    tell(self, f"Saved {document.path}")

    async def _ask_path(self, question: str, ending: str, suggested: str) -> Path | None:
        name = await self.app.push_screen_wait(AskFile(question, FileField([ending], suggested)))
        return Path(name if name.lower().endswith(ending) else name + ending) if name else None

    async def _may_replace(self, path: Path) -> bool:
        question = Choose(f"{path} holds other text. Replace it?", "Replace")
        return bool(await self.app.push_screen_wait(question))
