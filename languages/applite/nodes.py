"""What an app shows. `if` leaves no node: its contents stand in its place."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Label:
    text: str

    def record(self) -> dict[str, object]:
        return {"label": self.text}


@dataclass(frozen=True)
class Button:
    text: str
    number: int

    def record(self) -> dict[str, object]:
        return {"button": self.text, "id": self.number}


@dataclass(frozen=True)
class Input:
    state: str
    text: str

    def record(self) -> dict[str, object]:
        return {"input": self.state, "value": self.text}


@dataclass(frozen=True)
class Box:
    # "row" or "col".
    direction: str
    children: list["Node"]

    def record(self) -> dict[str, object]:
        return {self.direction: [child.record() for child in self.children]}


Leaf = Label | Button | Input
Node = Leaf | Box


def leaves(nodes: Iterable[Node]) -> Iterator[Leaf]:
    """The labels, buttons and inputs, in reading order."""
    for node in nodes:
        if isinstance(node, Box):
            yield from leaves(node.children)
        else:
            yield node


def outline(nodes: Iterable[Node], separator: str = "\n") -> str:
    """The app as plain text."""
    return separator.join(map(_outline, nodes))


def _outline(node: Node) -> str:
    match node:
        case Label():
            return node.text
        case Button():
            return f"[ {node.text} ]"
        case Input():
            return f"<{node.state}: {node.text}>"
        case Box():
            return outline(node.children, "  " if node.direction == "row" else "\n")
