"""What a language's view must do."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.containers import VerticalScroll
from textual.message import Message

from kit import Usage
from languages.record import Conditions, Outcome


class OutcomeView(VerticalScroll):
    @dataclass
    class Ran(Message):
        """The user drove the program from the view."""

        fuel_used: int
        profile: Sequence[Usage]

    @dataclass
    class SaveWanted(Message):
        question: str
        ending: str
        text: str

    async def present(self, outcome: Outcome, conditions: Conditions) -> None:
        """Shows this outcome, and nothing of any earlier one."""
        raise NotImplementedError
