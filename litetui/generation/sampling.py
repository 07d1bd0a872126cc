"""What it is to sample a model, wherever that model runs."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from threading import Event
from typing import NamedTuple, Protocol

from litetui.generation.prompt import TEMPERATURE


@dataclass(frozen=True)
class Order:
    """All that a model is ever told. A check has no place in it."""

    language: str
    spec: str
    count: int
    seed: int
    temperature: float = TEMPERATURE
    grammar: bool = True
    # An earlier answer and its diagnostic, for a model that we did not tune.
    repair: tuple[str, str] | None = None


class Sample(NamedTuple):
    """A candidate's text so far. Its last is marked by `ended`."""

    number: int
    source: str
    ended: bool = False
    # False if a limit cut it short.
    finished: bool = False
    logprob: float | None = None


class Model(Protocol):
    name: str
    # Known once it has been sampled.
    is_tuned: bool

    def sample(
        self, order: Order, report: Callable[[str], None], cancel: Event | None
    ) -> Generator[Sample, None, None]:
        """`report` hears of slow steps. One order is served at a time."""

    def wait_until_ready(self, report: Callable[[str], None]) -> None:
        """Raises if it cannot be used."""

    def close(self) -> None: ...


def open_model(name: str, timeout: float | None = None) -> Model:
    """Returns at once. A local model loads in the background."""
    if name.lower().startswith(("http://", "https://")):
        from litetui.generation.endpoint import Endpoint

        return Endpoint(name, timeout)
    from litetui.generation.local import LocalModel

    return LocalModel(name)
