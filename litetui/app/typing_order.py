"""Textual runs bindings later than it inserts letters, which would jumble quick typing."""

from textual import events
from textual.widgets import Input, TextArea


class KeysInOrder:
    """Put it before the widget among a class's bases."""

    async def _on_key(self, event: events.Key) -> None:
        assert isinstance(self, Input | TextArea)
        for binding in self._bindings.key_to_bindings.get(event.key, [])[:1]:
            if await self.app.run_action(binding.action, self):
                event.stop()
                event.prevent_default()
                self._restart_blink()


class LineField(KeysInOrder, Input):
    pass
