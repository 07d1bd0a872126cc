"""What a language's view must do."""

from dataclasses import dataclass

from textual.containers import Vertical
from textual.message import Message

from languages.record import Conditions, Outcome


class OutcomeView(Vertical):
    @dataclass
    class Ran(Message):
        """The user drove the program from the view, which burned this much."""

        fuel_used: int

    async def present(self, outcome: Outcome, conditions: Conditions) -> None:
        """Shows this outcome, and nothing of any earlier one."""
        raise NotImplementedError
