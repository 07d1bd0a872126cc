"""The languages, and the registry through which the application finds them."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from languages.record import Language

NAMES = ("prooflite", "stratlite", "applite")


def find(name: str) -> "Language":
    """The record of one of `NAMES`. Its code is imported only now."""
    if name not in NAMES:
        raise ValueError(f"the languages are {', '.join(NAMES)}")
    language: Language = import_module(f"languages.{name}.language").LANGUAGE
    return language
