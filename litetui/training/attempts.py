"""A sample with its verdict, as it stands in a run's pools."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from languages.record import Rung

# A language and a spec, then the program to teach for them.
Lesson = tuple[tuple[str, str], str]


@dataclass(frozen=True)
class Attempt:
    # Of its task or style.
    id: str
    language: str
    # What it counts towards the mastery of: a family, a style, or one of the user's tasks.
    topic: str
    spec: str
    source: str
    rung: Rung
    reason: str
    fuel: int
    key: str
    shape: str
    padded: bool = False
    admitted: bool = False

    @property
    def lesson(self) -> Lesson:
        return (self.language, self.spec), self.source

    def record(self) -> dict[str, object]:
        return {"class" if key == "rung" else key: value for key, value in asdict(self).items()}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        return cls(rung=record.pop("class"), **record)
