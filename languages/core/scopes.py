"""Block scopes with shadowing."""

from typing import Generic, TypeVar

Binding = TypeVar("Binding")


class Scopes(Generic[Binding]):
    def __init__(self) -> None:
        self.visible: dict[str, Binding] = {}
        self._shadowed: list[tuple[str, Binding | None]] = []
        self._marks: list[int] = []

    def bind(self, name: str, binding: Binding) -> None:
        self._shadowed.append((name, self.visible.get(name)))
        self.visible[name] = binding

    def __enter__(self) -> None:
        """Opens a block."""
        self._marks.append(len(self._shadowed))

    def __exit__(self, *_: object) -> None:
        mark = self._marks.pop()
        while len(self._shadowed) > mark:
            name, outer = self._shadowed.pop()
            if outer is None:
                del self.visible[name]
            else:
                self.visible[name] = outer
