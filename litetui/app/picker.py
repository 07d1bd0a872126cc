"""A drop-down list that is safe to be half-built when the app quits."""

from typing import TypeVar

from textual.events import Mount
from textual.widgets import Select

_T = TypeVar("_T")


class Picker(Select[_T]):
    def on_mount(self, event: Mount) -> None:
        # Textual mounts nothing more once it is quitting, and Select would then miss its parts.
        if self.app.return_code is not None:
            event.prevent_default()
