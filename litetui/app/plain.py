"""The one way for text from users, programs and models to reach the screen."""

from collections.abc import Iterator
from contextlib import contextmanager

from textual.content import Content
from textual.dom import DOMNode

from kit import printable
from litetui.errors import UserError, describe


def plain(text: str, style: str = "") -> Content:
    """Never read as markup, and free of terminal escapes."""
    return Content.styled(printable(text).expandtabs(4), style)


def tell(node: DOMNode, message: str) -> None:
    node.app.notify(printable(message), markup=False)


def complain(node: DOMNode, error: UserError | OSError) -> None:
    node.app.notify(printable(describe(error)), severity="error", timeout=12, markup=False)


@contextmanager
def complaining(node: DOMNode) -> Iterator[None]:
    """Shows a failure as a notice, and goes on."""
    try:
        yield
    except (UserError, OSError) as error:
        complain(node, error)
