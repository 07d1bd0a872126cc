"""What the workbench asks of each of its tabs."""

from dataclasses import dataclass

from textual.containers import Vertical
from textual.message import Message
from textual.widget import Widget

from litetui.editing.document import Document


class WorkTab(Vertical):
    @dataclass
    class EditWanted(Message):
        document: Document

    @dataclass
    class GenerateWanted(Message):
        model: str
        language: str

    @property
    def language_name(self) -> str | None:
        """The language that it is working in, if it is one."""
        return None

    def focus_main(self) -> None:
        raise NotImplementedError

    def action_owners(self) -> dict[str, Widget]:
        """The widgets that carry out its actions, for the palette."""
        return {}
