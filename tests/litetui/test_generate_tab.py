import asyncio
import json
import os
import signal
from threading import Event

import pytest
from textual.app import App
from textual.events import Key
from textual.widgets import Input, Select

from litetui.app.views import view_for
from litetui.places import home

COUNTER = 'state n = 0; label "Count: " + n; button "Add" { n = n + 1; }'


async def choose(user, model, language="prooflite"):
    await user.press("f3")
    user.app.query_one("#language", Select).value = language
    await user.pilot.pause()
    user.app.query_one("#model").focus()
    await user.press("enter", "end", "enter")
    await user.enter(model)
    user.app.query_one("#spec").focus()
    await user.pilot.pause()


async def test_candidates_are_checked_previewed_kept_and_edited(editing, tiny_model, cli):
    async with editing(size=(80, 24)) as user:
        await choose(user, tiny_model)
        user.app.query_one("#check", Input).value = "19"
        await user.enter("Add 12 and 7")
        await user.sees("✓ met your check: it prints 19", "✓ met check", "fuel 4", "Output")
        await user.press("ctrl+s", "ctrl+s")
        await user.sees("Kept as a task")
        await user.press("enter")
        await user.sees("generated.prooflite  unsaved", "no problems")

        await user.press("f3", "ctrl+u", "ctrl+r")
        await user.sees("Earlier specs")
        await user.press("enter")
        assert user.app.query_one("#spec", Input).value == "Add 12 and 7"
        os.kill(user.app.query_one("#model")._loaded.process_id, signal.SIGKILL)
        user.app.query_one("#check", Input).value = ""
        await user.pilot.pause(0.2)
        await user.press("enter")
        await user.sees("? runs and halts", "? unchecked")
        assert "✓" not in user.screen
    tasks = home() / "tasks" / "prooflite.jsonl"
    assert json.loads(tasks.read_text())["spec"] == "Add 12 and 7"
    pool = tasks.read_text().replace('"ref"', '"source"')
    assert '"ok"' in cli("reward", "prooflite", "-", "--tasks", tasks, stdin=pool).out


async def test_results_stream_in_and_can_be_cancelled(editing, endpoint):
    go = Event()
    url, _ = endpoint(lambda body: COUNTER if body["seed"] % 2 or go.wait() else "")
    async with editing() as user:
        await choose(user, url, "applite")
        await user.enter("a counter")
        await user.sees("? unchecked", "Esc cancels", "Count: 0")
        await user.press("escape")
        await user.sees("Cancelled.")
        await user.pilot.click("Preview Stage Button")
        await user.sees("Count: 1")
    go.set()


async def test_a_recorded_script_becomes_the_check_and_a_bad_model_is_a_message(editing):
    async with editing("a.applite", COUNTER) as user:
        for caption in ("Record", "Add", "Stop and save"):
            await user.click(caption)
        await user.press("escape", "f3")
        assert 'click "Add"; exact "Count: 1"' in user.app.query_one("#check", Input).value
        await choose(user, "[b]missing.gguf", "applite")
        await user.enter("x")
        await user.sees("[b]missing.gguf is no run")


@pytest.mark.parametrize("turns", range(5))
async def test_quitting_while_a_preview_is_half_built_is_clean(turns):
    app = App()
    async with app.run_test():
        app.mount(view_for("prooflite"))
        for _ in range(turns):
            await asyncio.sleep(0)
        app.exit()
    assert app.return_code == 0


async def test_letters_typed_while_the_tab_loads_reach_the_spec(editing):
    async with editing() as user:
        user.app.call_later(user.app.action_show_generate)
        for letter in "quickly":
            user.app.post_message(Key(letter, letter))
        await user.sees("quickly")
        assert user.app.query_one("#spec", Input).value == "quickly"
