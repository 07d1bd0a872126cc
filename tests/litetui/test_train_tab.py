from dataclasses import replace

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
