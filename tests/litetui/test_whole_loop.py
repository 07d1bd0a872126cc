"""Train, export, generate and edit: the real app, the real base model, torch and llama.cpp."""

import json
from dataclasses import replace

from textual.widgets import DataTable, Input, OptionList

from languages import prooflite
from litetui.app.views.lines import Lines
from litetui.app.workbench import Workbench
from litetui.training import settings
from litetui.training.run_index import known_runs

SHORT = replace(
    settings.QUICK,
    families="arithmetic/*",
    cold_start_examples=320,
    cold_start_seconds=None,
    rounds=1,
    tasks_per_round=12,
    samples_per_task=2,
    validation_tasks=8,
    validation_samples=1,
)
SPEC = "Print the product of 12 and 7."


async def test_a_run_from_the_train_tab_writes_a_verified_program(monkeypatch, until, cli):
    monkeypatch.setattr(settings, "QUICK", SHORT)
    app = Workbench()
    async with app.run_test(size=(80, 24)) as pilot:

        def text(selector):
            return str(app.query_one(selector).content)

        await pilot.press("f4", "enter")
        await until(
            lambda: any(word in text("#status") for word in ("finished", "failed", "gone")),
            seconds=900,
        )
        assert "finished" in text("#status")
        assert app.query_one(DataTable).row_count == 2

        await pilot.press("f3")
        (run,) = known_runs()
        app.query_one("#model").value = str(run.path)
        app.query_one("#spec", Input).value = SPEC
        await pilot.press("enter")
        await until(lambda: isinstance(app.focused, OptionList))
        assert "not checked against your intent" in text("#verdict")
        await pilot.press("enter")
        await until(lambda: app.edit.current.name == "generated.prooflite")
        await until(lambda: app.focused is app.edit.pane.editor)
        await until(lambda: app.edit.pane.results.is_current)
        result = prooflite.run(app.edit.pane.editor.text)
        assert (result.error, result.output.split()[0]) == (
            None,
            app.edit.pane.query_one(Lines).line_at(0),
        )

    cold_start, played = run.state().rounds
    pool = [
        json.loads(line) for line in (run.path / "pools" / "round-1.jsonl").read_text().splitlines()
    ]
    assert cold_start.loss < run.state().losses[0] / 2
    assert played.ladder["ok"] == sum(sample["class"] == "ok" for sample in pool) >= played.admitted

    def generate(*options):
        ran = cli(
            "generate", "prooflite", SPEC, "--json", "--seed", 1, "--model", run.path, *options
        )
        return ran.status, json.loads(ran.out)

    status, met = generate("--expect", "84", "-n", 16)
    assert (status, met["status"], len(met["candidates"])) == (0, "checked", 16)
    assert generate("--expect", "84", "-n", 16)[1] == met
    status, missed = generate("--expect", "-987654321")
    assert (status, missed["source"]) == (1, None)
    assert "not on applite" in cli("generate", "applite", "a counter", "--model", run.path).err
