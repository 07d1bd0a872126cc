"""An app's script, from a file or as typed."""

import os

from languages.applite.script import Step, read_script
from languages.rewards import BadTask
from litetui.errors import UserError
from litetui.files import MIB, STDIN, read_text


def load_script(given: str) -> list[Step]:
    """`given` is a file's name, or else the script itself."""
    # Not Path.exists, which raises for text too long to be a name.
    is_file = given == STDIN or os.path.exists(given) or not {" ", "["} & {*given}  # noqa: PTH110
    try:
        return read_script(read_text(given, 4 * MIB) if is_file else given)
    except BadTask as error:
        raise UserError(f"{given}: {error}" if is_file else str(error)) from None
