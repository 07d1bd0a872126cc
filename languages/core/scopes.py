"""Block scopes with shadowing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

Binding = TypeVar("Binding")


class Scopes(Generic[Binding]):
    def __init__(self) -> None:
        self.visible: dict[str, Binding] = {}
        self._shadowed: list[tuple[str, Binding | None]] = []

    def bind(self, name: str, binding: Binding) -> None:
        self._shadowed.append((name, self.visible.get(name)))
        self.visible[name] = binding

    @contextmanager
    def block(self) -> Iterator[None]:
        mark = len(self._shadowed)
        yield
        while len(self._shadowed) > mark:
            name, outer = self._shadowed.pop()
            if outer is None:
                del self.visible[name]
            else:
                self.visible[name] = outer
