import os
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from textual.widgets import Button, Input, Log, RichLog, Static
from textual_plot import PlotWidget

from litetui.app.dialogs import Confirm, Page
from litetui.app.edit.document import Document
from litetui.app.edit.fuel_meter import FuelMeter
from litetui.app.views.base import OutcomeView
from litetui.app.workbench import Workbench
from litetui.candles.export import candles_csv
from litetui.candles.sample import synthetic_market


class Session:
    def __init__(self, app, pilot, until):
        self.app, self.pilot, self.until = app, pilot, until

    def one(self, selector):
        return self.app.edit.pane.query_one(selector)

    def texts(self, selector):
        return "\n".join(str(each.content) for each in self.one(selector).query(Static))

    async def settle(self):
        await self.pilot.pause()
        await self.until(lambda: not self.app.edit.pane.has_class("stale"))
        await self.pilot.pause()

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.settle()

    async def answer(self, text):
        self.app.screen.query_one(Input).value = text
        await self.press("enter")


@pytest.fixture
def workbench(until):
    @asynccontextmanager
    async def opened(name=None, source=""):
        if name:
            Path(name).write_bytes(source.encode())
        app = Workbench([Document.of_file(Path(name))] if name else [])
        async with app.run_test(size=(80, 24)) as pilot:
            session = Session(app, pilot, until)
            await session.settle()
            yield session

    return opened


async def test_each_language_opens_on_a_working_example(workbench):
    async with workbench() as session:
        for language in ("prooflite", "stratlite", "applite"):
            assert session.app.edit.current.language == language
            assert session.texts(".problems") == "no problems found"
            await session.press("f1")
            assert isinstance(session.app.screen, Page)
            await session.press("escape", "ctrl+l")


async def test_diagnostics_output_and_fuel_follow_typing(workbench):
    async with workbench("a.prooflite") as session:
        await session.press(*"print 6*")
        assert "1:9 E0101" in session.texts(".problems")
        await session.press(*"7;")
        assert session.texts(".problems") == "no problems found"
        assert session.one(Log).lines[0] == "42"
        assert " 4 of 100,000" in str(session.one(FuelMeter).content)
        await session.press(*"repeat 999999{}")
        assert "over 100,000" in str(session.one(FuelMeter).content)
        assert session.one(Log).lines[0] == "42"


async def test_the_repl_answers(workbench):
    async with workbench() as session:
        await session.press("ctrl+r", *"let x=6;", "enter", *"x*7", "enter")
        await session.until(lambda: "42" in [line.text for line in session.one(RichLog).lines])
        await session.press("up")
        assert session.one("ReplPane Input").value == "x*7"


async def test_a_strategy_shows_its_backtest_on_the_chosen_candles(workbench):
    Path("[b]mine.csv").write_text("".join(candles_csv(synthetic_market(300, seed=5))))
    async with workbench("s.stratlite", "") as session:
        assert "synthetic" in session.texts(OutcomeView)
        assert "gate not cleared" in session.texts(OutcomeView)
        await session.press(*"signal long;", "ctrl+t")
        await session.answer("[b]mine.csv")
        await session.until(lambda: "[b]mine.csv" in session.texts(OutcomeView))
        assert "trades       1 " in session.texts(OutcomeView)
        assert session.one(PlotWidget).display
        await session.press("x")
        assert "trades" not in session.texts(OutcomeView)
        assert not session.one(PlotWidget).display


async def test_an_app_runs_live_and_rolls_back(workbench):
    source = """state s = ""; state n = 2; input s; label "[b]\x1b" + s + n;
        row { button "[/]" { n = n - 1; let x = 1 / n; } }"""
    async with workbench("a.applite", source) as session:
        session.one("#stage Input").focus()
        await session.press(*"hi")
        for _ in range(2):
            await session.pilot.click(session.one(Button))
            await session.settle()
        assert "[b]␛hi1" in session.texts("#stage")
        assert "rolled back: error[E0203]" in session.texts(OutcomeView)


@pytest.mark.parametrize(
    "source", ["label 1;" * 5000, "row {" * 90 + "label 1;" + "}" * 90], ids=["wide", "deep"]
)
async def test_a_huge_app_does_no_harm(workbench, source):
    async with workbench("a.applite", source) as session:
        assert 1 <= len(session.one("#stage").query(Static)) <= 300


async def test_every_theme_and_size_can_draw_a_backtest_and_a_problem(workbench):
    Path("one.csv").write_text(f"1,1,{2**53 // 100},1,{2**53 // 100},1")
    async with workbench("s.stratlite", "signal long; if false { let x = typo; } // a") as session:
        await session.press("ctrl+r", "x", "enter")
        for theme in ("textual-light", *(t for t in session.app.available_themes if "ansi" in t)):
            session.app.theme = theme
            session.app.edit.pane.evaluate()
            await session.settle()
            assert "typo" in session.app.export_screenshot()
        await session.press("ctrl+t")
        await session.answer("one.csv")
        await session.until(lambda: "one.csv" in session.texts(OutcomeView))
        for size in ((1, 1), (30, 12), (45, 16), (160, 50)):
            await session.pilot.resize_terminal(*size)
            await session.settle()
        assert "one.csv" in session.app.export_screenshot()


async def test_saving_keeps_line_endings_and_permissions(workbench):
    async with workbench("a.prooflite", "print 1;\r\n") as session:
        path = Path("a.prooflite")
        path.chmod(0o640)
        await session.press("enter", "ctrl+s")
        assert path.read_bytes() == b"\r\nprint 1;\r\n"
        assert path.stat().st_mode & 0o777 == 0o640
        assert os.listdir() == ["a.prooflite"]  # noqa: PTH208


async def test_nothing_is_overwritten_or_dropped_without_asking(workbench):
    async with workbench("a.prooflite", "print 1;") as session:
        await session.press("space")
        Path("a.prooflite").write_text("print 2;")
        for key in ("ctrl+s", "ctrl+q"):
            await session.press(key)
            assert isinstance(session.app.screen, Confirm)
            await session.press("escape")
        assert Path("a.prooflite").read_text() == "print 2;"
        assert session.app.is_running


@pytest.mark.parametrize("key", ["ctrl+s", "ctrl+o", "ctrl+t"])
@pytest.mark.parametrize("name", ["~nobody-at-all/a", "a" * 300], ids=["tilde", "long"])
async def test_an_unusable_file_name_is_a_message_and_loses_nothing(workbench, key, name):
    async with workbench() as session:
        await session.press("x", key)
        await session.answer(name)
        await session.until(lambda: session.app._notifications or not session.app.is_running)
        assert [each.severity for each in session.app._notifications] == ["error"]
        assert session.app.edit.current.source.startswith("x")


async def test_an_example_is_saved_under_a_new_name_and_files_open(workbench):
    Path("b.applite").write_text("label 5;")
    async with workbench() as session:
        await session.press("ctrl+s")
        await session.answer("mine")
        assert Path("mine.prooflite").read_text() == session.app.edit.current.source
        for name, shown in (("notes.txt", "mine.prooflite"), ("b.applite", "b.applite")):
            await session.press("ctrl+o")
            await session.answer(name)
            assert session.app.edit.current.name == shown
        assert session.texts("#stage") == "5"
