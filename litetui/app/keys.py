"""Every action that has a key. The bindings, the palette and the help screen all come from here."""

from collections.abc import Mapping
from typing import NamedTuple

from textual.binding import Binding, BindingType

from languages.core.hints import nearest
from litetui.errors import UserError
from litetui.preferences import settings_path


class Action(NamedTuple):
    # Which widget carries it out: "app", "edit", "editor", "pane", "generate" or "train".
    # "build" is the Edit tab, while it shows prooflite.
    owner: str
    # Plain control and function keys, which reach an app through tmux and any terminal.
    key: str
    title: str
    # For the footer, if it belongs there.
    label: str = ""


ACTIONS = {
    "help": Action("app", "f1", "Help: every key", "Help"),
    "show_edit": Action("app", "f2", "Go to the Edit tab"),
    "show_generate": Action("app", "f3", "Go to the Generate tab"),
    "show_train": Action("app", "f4", "Go to the Train tab"),
    "card": Action("app", "f5", "Show the language's card", "Card"),
    "candles": Action("app", "ctrl+t", "Choose candles and costs"),
    "quit": Action("app", "ctrl+q", "Quit", "Quit"),
    "next_document": Action("edit", "ctrl+l", "Go to the next open program", "Next"),
    "new": Action("edit", "ctrl+n", "Start a new program"),
    "open": Action("edit", "ctrl+o", "Open a file or an example", "Open"),
    "save": Action("edit", "ctrl+s", "Save", "Save"),
    "save_as": Action("edit", "", "Save as"),
    "reload": Action("edit", "", "Reload from disk"),
    "close": Action("edit", "", "Close this program"),
    "external_editor": Action("edit", "ctrl+g", "Edit in $EDITOR"),
    "receipt": Action("edit", "", "Save a receipt of this run"),
    "build_wasm": Action("build", "", "Build a wasm module"),
    "build_evm": Action("build", "", "Build an EVM contract"),
    "toggle_repl": Action("pane", "ctrl+r", "Go between the editor and the REPL", "REPL"),
    "find": Action("pane", "ctrl+f", "Find"),
    "next_problem": Action("pane", "f8", "Go to the next problem"),
    "zoom": Action("pane", "f9", "Zoom: the result, the editor, or both"),
    "format": Action("pane", "f12", "Format the program"),
    "complete": Action("editor", "ctrl+@", "Complete the word"),
    "toggle_comment": Action("editor", "ctrl+underscore", "Comment or uncomment the lines"),
    "cancel": Action("generate", "escape", "Cancel generating", "Cancel"),
    "edit_candidate": Action("generate", "ctrl+o", "Open the candidate in the editor", "Edit"),
    "keep_task": Action("generate", "ctrl+s", "Keep the spec and program as a task", "Keep"),
    "history": Action("generate", "ctrl+r", "Recall an earlier spec", "History"),
    "samples": Action("train", "ctrl+o", "Browse the round's samples", "Samples"),
    "try_checkpoint": Action("train", "ctrl+g", "Generate from the round's checkpoint", "Generate"),
    "compare": Action("train", "", "Compare the runs"),
}
_SHOWN_AS = {"ctrl+@": "ctrl+space", "ctrl+underscore": "ctrl+/"}
_SENT_AS = {shown: sent for sent, shown in _SHOWN_AS.items()}


def bindings(owner: str) -> list[BindingType]:
    """An action with no key still has a binding, so that the user can give it one."""
    return [
        Binding(
            each.key or f"unbound_{name}",
            name,
            each.label,
            show=bool(each.label),
            id=name,
            priority=name == "quit",
        )
        for name, each in ACTIONS.items()
        if each.owner == owner
    ]


def keymap(chosen: Mapping[str, object]) -> dict[str, str]:
    for name, keys in chosen.items():
        if name not in ACTIONS:
            hint = nearest(name, ACTIONS) or "the help screen lists them"
            raise UserError(f"{settings_path()}: there is no action called {name}; {hint}")
        if not (isinstance(keys, str) and all(key.strip() for key in keys.split(","))):
            raise UserError(f'{settings_path()}: write a key as text, as in {name} = "ctrl+j"')
    return {
        name: ",".join(
            _SENT_AS.get(key, key) for key in str(keys).lower().replace(" ", "").split(",")
        )
        for name, keys in chosen.items()
    }


def key_for(name: str, chosen: Mapping[str, str]) -> str:
    key = chosen.get(name, ACTIONS[name].key)
    return _SHOWN_AS.get(key, key.upper() if key[1:].isdigit() else key)
