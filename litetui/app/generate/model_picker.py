"""Chooses a model, and keeps the one in use loaded."""

from threading import Lock

from textual import work
from textual.content import Content
from textual.widgets import Select

from litetui.app.file_dialog import AskFile, FileField
from litetui.app.picker import Picker
from litetui.app.plain import plain
from litetui.generation.sampling import Model, open_model
from litetui.places import BUNDLED
from litetui.repl.history import History
from litetui.training.run_index import finished_runs

_OTHER = "\0other"
_MOST_REMEMBERED = 8


class ModelPicker(Picker[str]):
    def __init__(self) -> None:
        super().__init__([], prompt="the bundled model", compact=True, id="model")
        self._others, self._language = History("models"), ""
        self._loaded: Model | None = None
        self._just_named: str | None = None
        self._swapping = Lock()

    def list_for(self, language: str, chosen: str | None = None) -> None:
        self._language, chosen = language, chosen or self.selection
        choices: dict[str, Content] = {
            str(run.path): plain(run.path.name) for run in finished_runs(language)
        }
        for name in [*dict.fromkeys(reversed(self._others.entries()))][:_MOST_REMEMBERED]:
            choices.setdefault(name, plain(name))
        if chosen and chosen != _OTHER and chosen in (self._just_named, *choices):
            choices.setdefault(chosen, plain(chosen))
        else:
            chosen = None
        with self.prevent(Select.Changed):
            self.set_options(
                [*((label, name) for name, label in choices.items()), ("another model…", _OTHER)]
            )
            self.value = chosen or Select.NULL

    def use(self, name: str, language: str) -> None:
        self._just_named = name
        self.list_for(language, name)

    def model(self, chosen: str | None) -> Model:
        """Safe to call from any thread."""
        name = chosen or BUNDLED
        with self._swapping:
            if self._loaded is None or self._loaded.name != name:
                self.unload()
                self._loaded = open_model(name)
            return self._loaded

    def unload(self) -> None:
        if self._loaded:
            self._loaded.close()

    def on_unmount(self) -> None:
        self.unload()

    def on_select_changed(self) -> None:
        if self.value == _OTHER:
            self._ask()

    @work
    async def _ask(self) -> None:
        question = "A GGUF file, run, checkpoint, Hugging Face id or OpenAI-compatible URL:"
        name = await self.app.push_screen_wait(
            AskFile(question, FileField([".gguf", ".safetensors"]))
        )
        if name:
            self._just_named = name
            self._others.add(name)
        self.list_for(self._language, name)
