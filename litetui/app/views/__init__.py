"""What stands beside the editor: one view for each language."""

from importlib import import_module

from litetui.app.views.base import OutcomeView


def view_for(language: str) -> OutcomeView:
    view: OutcomeView = import_module(f"litetui.app.views.{language}").View()
    return view
