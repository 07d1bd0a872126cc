from dataclasses import replace

from litetui.app.surroundings import Surroundings
from litetui.app.workbench import Workbench
from litetui.training import settings
from litetui.training.run_index import known_runs


async def test_a_run_outlives_the_app_and_can_be_stopped_and_resumed(monkeypatch, until):
    monkeypatch.setattr(settings, "QUICK", replace(settings.QUICK, validation_tasks=1))
    async with Workbench().run_test() as pilot:
        await pilot.press("f4", "enter")
        await until(lambda: known_runs() and known_runs()[0].state().progress)
    (run,) = known_runs()
    assert run.is_claimed()

    app = Workbench()
    async with app.run_test() as pilot:

        async def press(button):
            await until(lambda: app.query_one(button).display)
            app.query_one(button).press()

        await pilot.press("f4")
        await until(lambda: run.state().losses)
        first = run.state().started
        await press("#stop")
        await press("#resume")
        await until(lambda: run.state().started != first)
        await press("#stop")
        await until(lambda: "stopped" in str(app.query_one("#status").content))
    assert not run.is_claimed()
    assert not run.model.exists()


async def test_a_watched_run_shows_its_rounds_and_samples_and_generates(tiny_run, editing):
    async with editing(size=(80, 24), surroundings=Surroundings(watched=tiny_run)) as user:
        await user.sees("finished", "round 2", "★", "pass@2", "(peak", "admitted", "Loss")
        await user.sees("LoRA on SmolLM2-135M-Instruct", "about")
        await user.press("enter")
        await user.sees("practice (16)", "Double")
        await user.press("escape")
        await user.click("Compare")
        await user.sees("pass@1 by round")
        await user.press("escape")
        user.app.query_one("RoundTable").focus()
        # The selected round would use the exported model instead.
        other = 0 if tiny_run.state().selected.number == 1 else 1
        await user.press(*["up"] * (2 - other), "ctrl+g")
        await user.sees("What should the program do?")
        assert user.app.query_one("#model").value == str(tiny_run.checkpoint(other))
        await user.enter("Double 4")
        await user.sees("print 4", "not checked", "Output")


async def test_the_form_takes_the_users_own_files_and_names_a_bad_one(editing):
    async with editing(size=(80, 24)) as user:
        await user.press("f4")
        await user.click("More…")
        await user.press("tab")
        await user.enter("[b]missing")
        await user.click("Start")
        await user.sees("cannot read [b]missing")
    assert known_runs() == []
