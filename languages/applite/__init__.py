"""applite: small apps with static types, bounded memory and atomic events."""

from languages.applite.app import App, AppEvent, Click, Type, check
from languages.applite.nodes import Box, Button, Input, Label, Node, leaves, outline

__all__ = [
    "App",
    "AppEvent",
    "Box",
    "Button",
    "Click",
    "Input",
    "Label",
    "Node",
    "Type",
    "check",
    "leaves",
    "outline",
]
