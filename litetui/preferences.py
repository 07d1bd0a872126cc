"""The user's settings: `settings.toml`, which they edit, and where the app notes the theme."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import tomlkit

from litetui.errors import UserError
from litetui.files import MIB, read_text, write_text
from litetui.places import home

FORMAT = 1


def settings_path() -> Path:
    return home() / "settings.toml"


@dataclass(frozen=True)
class Preferences:
    theme: str | None = None
    vi: bool = False
    # By action, its keys.
    keys: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls) -> Self:
        stored = _document().unwrap()
        if str(stored.pop("format", FORMAT)) != str(FORMAT):
            raise UserError(f"{settings_path()} is from a later litetui: upgrade to use it")
        for name, value in stored.items():
            if not isinstance(value, {"theme": str, "vi": bool, "keys": dict}.get(name, ())):
                wanted = "the settings are `theme` (text), `vi` (true or false) and `[keys]`"
                raise UserError(f"{settings_path()}: cannot use `{name}`; {wanted}")
        return cls(**stored)


def remember_theme(theme: str) -> None:
    """Keeps the rest of the file as it is, comments included."""
    document = _document()
    document.setdefault("format", FORMAT)
    document["theme"] = theme
    home().mkdir(parents=True, exist_ok=True)
    write_text(settings_path(), document.as_string())


def _document() -> tomlkit.TOMLDocument:
    path = settings_path()
    try:
        return tomlkit.parse(read_text(path, MIB) if path.exists() else "")
    except tomlkit.exceptions.TOMLKitError as error:
        raise UserError(f"{path} is not valid TOML: {error}") from error
