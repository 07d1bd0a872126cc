"""The model that users get: the real adapter, on the real base."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from textual.widgets import Input, OptionList

from litetui.conversion import bundle
from litetui.conversion.bundle import ADAPTER, Bundle, sha256
from litetui.conversion.resolve import resolve
from litetui.errors import UserError
from litetui.training.hardware import Hardware
from litetui.training.planning import Wish

README = Path(__file__).parents[2] / "README.md"


def test_the_adapter_is_small_and_is_the_one_described():
    assert ADAPTER.stat().st_size <= 25_000_000
    assert sha256(ADAPTER) == Bundle.load().sha256


def test_the_readmes_first_example_works_and_then_needs_no_network(cli, merged_once, monkeypatch):
    command = shlex.split(re.search(r"^litetui (generate .*)", README.read_text(), re.M)[1])
    monkeypatch.setenv("HF_HUB_CACHE", "nowhere")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    ran = cli(*command, "--seed", 0)
    assert (ran.status, "met your check" in ran.err) == (0, True)
    assert cli("run", "-", stdin=ran.out).out.split() == command[-1].split()


def test_it_writes_an_app_that_passes_a_script(cli, merged_once):
    spec = 'A label "Cups: 0" and a button "Pour" that adds 2.'
    script = "click Pour; click Pour; exact Cups: 4; hides Cups: 0"
    ran = cli("generate", "applite", spec, "--script", script, "--seed", 0, "--json")
    assert json.loads(ran.out)["status"] == "checked"


async def test_the_generate_tab_uses_it_unasked(editing, merged_once):
    async with editing() as user:
        await user.press("f3")
        user.app.query_one("#language").value = "stratlite"
        user.app.query_one("#spec", Input).value = "Long above the 30-bar SMA, otherwise flat."
        await user.press("enter")
        await user.until(lambda: isinstance(user.app.focused, OptionList))
        await user.sees("the bundled model", "sma(30)", "not checked against your")


def test_another_base_is_refused_before_anything_is_merged(tiny_base, monkeypatch):
    other = shutil.copytree(tiny_base, Path("other").resolve())
    described = json.loads(bundle.DESCRIPTION.read_text()) | {"base": str(other)}
    Path("adapter.json").write_text(json.dumps(described))
    monkeypatch.setattr(bundle, "DESCRIPTION", Path("adapter.json"))
    with pytest.raises(UserError, match="not the one that the bundled model was trained on"):
        resolve("bundled", print)
    assert not [*Path().rglob("*.gguf")]


def test_a_run_goes_on_from_it_and_keeps_every_language():
    wish, card = Wish({"languages": ("applite",), "base": "bundled"}), Hardware("gpu", 1 << 40, 1)
    run = wish.run_in(Path("run"), lambda: card)
    assert (run.settings.base, run.settings.tuning) == (Bundle.load().base, "lora")
    assert {*run.settings.known_languages} == {"prooflite", "stratlite", "applite"}
    assert sha256(run.start) == Bundle.load().sha256
    assert wish.run_in(Path("run"), lambda: card) == run
