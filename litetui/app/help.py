"""The help screen's text."""

from collections.abc import Mapping

from textual.content import Content

from litetui.app.keys import ACTIONS, key_for
from litetui.app.plain import plain
from litetui.preferences import settings_path

_SECTIONS = {
    "Anywhere": ("app",),
    "Edit": ("edit", "pane", "editor"),
    "Generate": ("generate",),
    "Train": ("train",),
}
_NOTES = """
ctrl+p opens the palette, with these commands, the examples and the themes.

In the editor, Tab takes a completion or indents, and shift+Tab unindents. \
ctrl+z undoes, and ctrl+y redoes. \
Esc moves on to the next pane. The gutter shows the fuel that each line burned, and lines \
that never ran are dimmed.

To change a key, use the name on its right in {path}:

  [keys]
  save = "ctrl+j"
"""


def help_text(chosen: Mapping[str, str]) -> Content:
    lines = []
    for title, owners in _SECTIONS.items():
        lines.append(plain(title, "bold"))
        for name, action in ACTIONS.items():
            if action.owner in owners:
                key = plain(f"  {key_for(name, chosen):<12}", "$text-accent")
                lines.append(key + plain(f"{action.title:<43}") + plain(name, "dim"))
    return Content("\n").join([*lines, plain(_NOTES.format(path=settings_path()))])
