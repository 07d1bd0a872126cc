from pathlib import Path

import pytest
from textual import events
from textual.widgets import Input

from litetui.app.dialogs import Choose
from litetui.app.workbench import Workbench
from litetui.candles.export import candles_csv
from litetui.candles.sample import synthetic_market
from litetui.places import home

NASTY = "[b]\x1b[31m[/x"


async def test_the_first_screen_shows_a_working_example_and_what_to_press(editing):
    async with editing(size=(80, 24)) as user:
        await user.sees(
            "9232", "no problems", "used 3,122", "bound 5,412", "F3 to describe", "Help"
        )
        await user.press("f1")
        await user.sees("ctrl+l", "next_document")
        await user.press("escape", "f5")
        await user.sees("A language for calculation")


async def test_findings_are_underlined_listed_and_jumped_to(editing):
    async with editing("a.prooflite", "let total = 1;\nprint totl;\nprint total + true;\n") as user:
        await user.sees("2:7 E0201", "did you mean `total`?", "3:15 E0202", "2 errors")
        assert user.pane.editor.underlines == {1: [("error", 6, 10)], 2: [("error", 14, 18)]}
        await user.press("f8", "f8")
        assert user.pane.editor.cursor_location == (2, 14)
        await user.pilot.click(user.pane.problems, offset=(3, 0))
        await user.pilot.pause()
        await user.press("right", "right", "right", "a")
        await user.sees("1 error")


async def test_the_gutter_shows_fuel_and_dims_what_never_ran(editing):
    source = "let n = 0;\nrepeat 5 {\n  n = n + 1;\n}\nif n > 9 {\n  print n;\n}\n"
    async with editing("a.prooflite", source) as user:
        editor = user.pane.editor
        assert editor.line_fuel == {0: 2, 1: 7, 2: 20, 4: 4, 5: 0}
        await user.sees(" 3   20   n = n + 1;", " 6    ·   print n;", "used 33")
        assert [span.style for span in editor.get_line(5).spans] == [editor.style_of("idle")]


async def test_an_edit_takes_away_every_result_until_there_is_a_new_one(editing):
    async with editing("a.prooflite", "print 1; print x;") as user:
        pane = user.pane
        async with pane.results._one_at_a_time:
            await user.press("space")
            assert (pane.editor.underlines, pane.editor.line_fuel, pane.meter.used) == (
                {},
                {},
                None,
            )
            assert max(pane.view.styles.opacity, pane.problems.styles.opacity) < 1
            await user.sees("checking…")
        await user.settle()
        assert pane.view.styles.opacity == 1


async def test_completing_indenting_commenting_and_formatting(editing):
    async with editing("a.stratlite", "") as user:
        editor = user.pane.editor
        await user.press(*"if rs")
        await user.sees("rsi(n)  in hundredths")
        await user.press("tab", *"(1)>0{", "enter", *"sig", "tab", *" long;", "enter", "}")
        assert editor.text == "if rsi(1)>0{\n  signal long;\n}"
        await user.press("up", "ctrl+underscore")
        assert editor.document[1] == "  // signal long;"
        await user.press("ctrl+underscore", "up", "home")
        await user.paste("lookback 1;")
        await user.press("f12")
        await user.until(lambda: editor.text == "lookback 1;\nif rsi(1) > 0 { signal long; }\n")


async def test_keys_that_arrive_together_keep_their_order(editing):
    async with editing("a.prooflite", "") as user:
        for key in ("1", "2", "backspace", "3", "home", "4"):
            user.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await user.until(lambda: user.pane.editor.text == "413")


async def test_find_steps_through_the_matches(editing):
    async with editing("a.prooflite", "let sum = 1;\nprint Sum + sum;") as user:
        await user.press("ctrl+f", *"sum", "enter")
        await user.sees("2 of 3")
        await user.press("up", "up", "escape", "x")
        assert user.pane.editor.document[1] == "print Sum + x;"


async def test_the_host_shows_what_can_be_called_and_what_was(editing):
    async with editing("a.prooflite", "print max(roll(6), 9);") as user:
        await user.sees("E0207")
        user.pane.view.query_one("Select").value = True
        await user.sees("no problems", "manifest 0x", "roll(i64)", ", 9) = 9")


async def test_a_strategy_is_backtested_on_the_chosen_candles_and_costs(editing):
    Path("[b]mine.csv").write_text("".join(candles_csv(synthetic_market(300, seed=5))))
    source = "lookback 9; if close(0) > sma(9) { signal long; } else { signal short; }"
    async with editing("a.stratlite", source, (160, 70)) as user:
        await user.sees(
            "synthetic sample", "gate cleared", "▲", "┴held out", "Sharpe", "profit  entered"
        )
        await user.press("ctrl+t")
        await user.enter("nowhere.csv")
        await user.sees("cannot read nowhere.csv")
        file, fee = user.app.screen.query(Input)[:2]
        file.value, fee.value = "[b]mine.csv", "7 ticks"
        await user.press("enter")
        await user.sees("candles       [b]mine.csv", "fee 0.07 and slippage 1 bp")
        await user.click("Trades CSV")
        await user.press("enter")
        await user.until(Path("a.csv").exists)
        assert Path("a.csv").read_text().startswith("side,entry_bar")


async def test_an_app_runs_rolls_back_and_records_a_script(editing, cli):
    source = """state n = 2; state who = ""; input who; label who + 10 / n;
    button "Less" { n = n - 1; let check = 1 / n; n = n * check; }"""
    async with editing("a.applite", source) as user:
        await user.click("Record")
        await user.pilot.click("Stage Input")
        await user.press(*"Al")
        await user.click("Less")
        await user.click("Less")
        await user.sees("rolled back", "Al10", 'n = 1, who = "Al"')
        await user.click("Stop and save")
        await user.press("enter")
        await user.until(Path("a.script").exists)
    steps = 'exact "5"|type "Al"|exact "Al5"|click "Less"|exact "Al10"|hides "Al5"'
    assert Path("a.script").read_text().splitlines() == steps.split("|")
    assert cli("run", "a.applite", "--script", "a.script").out == "passed all 6 steps\n"


async def test_the_repl_takes_several_lines_and_remembers_them(editing):
    async with editing() as user:
        await user.press("ctrl+r")
        for line in ("let total = 1", "repeat 3 {", "total = total * 7; }"):
            await user.enter(line)
        await user.press(*"tot", "tab", "enter")
        await user.sees("> total  fuel 1", "343")
    async with editing() as user:
        await user.press("ctrl+r", *"le", "up")
        assert user.pane.repl.line.value == "let total = 1"


async def test_saving_keeps_line_endings_permissions_and_odd_characters(editing):
    source = "\ufeff// a\x0cb\u2028c\r\nprint 1;\r\n"
    async with editing("a.prooflite", source) as user:
        Path("a.prooflite").chmod(0o640)
        await user.press("enter", "ctrl+s")
        await user.sees("Saved")
    assert Path("a.prooflite").read_bytes().decode() == "\ufeff\r\n" + source[1:]
    assert Path("a.prooflite").stat().st_mode & 0o777 == 0o640


async def test_a_change_on_disk_is_followed_but_never_over_unsaved_work(editing):
    async with editing("a.prooflite", "print 1;") as user:
        Path("a.prooflite").write_text("print 22;")
        await user.sees("reloaded", "print 22;")
        await user.press("home", "space")
        Path("a.prooflite").write_text("print 333;")
        await user.sees("and has unsaved")
        await user.press("ctrl+s")
        assert isinstance(user.app.screen, Choose)
        await user.press("escape")
        assert (user.pane.editor.text, Path("a.prooflite").read_text()) == (
            " print 22;",
            "print 333;",
        )


async def test_files_and_examples_open_and_close(editing):
    Path("sub").mkdir()
    Path("sub/mine.applite").write_text("label 12345;")
    async with editing() as user:
        await user.press("ctrl+o", *"su", "tab", "down", "enter")
        await user.sees("mine.applite", "12345")
        await user.press("ctrl+o", *"nim", "down", "enter")
        await user.sees("nim.applite  example")
        await user.press("ctrl+p", *"close this")
        await user.sees("Close this program")
        await user.press("enter")
        await user.sees("mine.applite", "12345")


async def test_unsaved_work_is_kept_or_discarded_as_the_user_says(editing):
    for answer, is_kept in (("Keep for next time", True), ("Discard", False)):
        async with editing("a.prooflite", "print 1;") as user:
            await user.paste("// new\n")
            await user.press("ctrl+q")
            await user.click(answer)
        async with editing("a.prooflite") as user:
            assert user.pane.editor.text.startswith("// new") == is_kept


async def test_the_theme_is_remembered_and_keys_can_be_changed(editing, cli):
    settings = home() / "settings.toml"
    home().mkdir()
    settings.write_text('# mine\n[keys]\nsave_as = "ctrl+j"\n')
    async with editing() as user:
        user.app.theme = "textual-light"
        await user.press("ctrl+j")
        await user.sees("Save as which file?")
    async with editing() as user:
        assert (user.app.theme, "# mine" in settings.read_text()) == ("textual-light", True)
    settings.write_text('[keys]\nsafe = "f7"')
    with pytest.raises(Exception, match="did you mean `save`"):
        Workbench()


@pytest.mark.parametrize("line", ["print 1;\n", "print 1; "])
async def test_a_megabyte_can_be_pasted_and_undone(editing, line):
    async with editing("a.prooflite", "print 7;") as user:
        await user.paste(line * (2**20 // len(line) + 1))
        await user.sees("E0006")
        await user.press("ctrl+z", "ctrl+y", "ctrl+z")
        await user.sees("no problems")
        assert user.pane.editor.text == "print 7;"


async def test_every_view_survives_being_resized_to_nothing(editing):
    async with editing() as user:
        for _ in range(3):
            await user.press(*"re")
            for size in ((0, 0), (1, 1), (9, 3), (120, 40)):
                await user.pilot.resize_terminal(*size)
            await user.press("backspace", "backspace")
            await user.sees("no problems")
            await user.press("ctrl+l")
            await user.settle()


async def test_labels_and_names_stay_text(editing):
    name = f"{NASTY.replace('/', '')}.applite"
    async with editing(name, f'label "{NASTY}"; button "{NASTY}" {{}} label {NASTY[:3]};') as user:
        await user.sees("[b]␛[31m[x.applite")
        await user.press("end", "left", *["backspace"] * 3, "1")
        await user.sees("no problems")
        assert (user.screen.count("[b]␛[31m[/x"), "\x1b" in user.screen) == (4, False)
        Path(name).unlink()
        await user.sees("is gone from the disk")
