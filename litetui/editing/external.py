"""Hands a text to the user's own editor."""

import os
import shlex
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from litetui.editing.document import MAX_DOCUMENT_BYTES, Document
from litetui.errors import UserError
from litetui.files import read_text, write_source


def editor_command() -> list[str]:
    try:
        command = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "")
    except ValueError as error:
        raise UserError(f"$EDITOR cannot be read: {error}") from error
    if not command:
        raise UserError("set $EDITOR to the editor that you want")
    return command


def edited_with(command: list[str], document: Document) -> str:
    """The editor works on a copy, so the document's own file changes only when it is saved."""
    with TemporaryDirectory() as folder:
        copy = Path(folder, f"program.{document.language}")
        write_source(copy, document.source)
        if status := subprocess.call([*command, copy]):
            raise UserError(f"{command[0]} ended with status {status}, so nothing was changed")
        return read_text(copy, MAX_DOCUMENT_BYTES)
