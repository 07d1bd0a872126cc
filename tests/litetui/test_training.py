"""A run as a whole, on a tiny random model with the base's architecture and tokenizer."""

import json
import resource
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import safetensors.torch

from litetui.candles.export import candles_csv
from litetui.candles.sample import synthetic_market
from litetui.conversion.resolve import resolve
from litetui.errors import UserError
from litetui.processes import module_command
from litetui.training.inputs import Inputs
from litetui.training.run_folder import RunFolder
from litetui.training.run_index import finished_runs
from litetui.training.settings import QUICK
from litetui.training.trainer import train

SMALL = ("--tasks-per-round", 2, "--samples-per-task", 2, "--validation-tasks", 2)
KILLED = """
import os, signal, sys
from pathlib import Path
from litetui.training import reporting, run_folder, self_play, trainer, tuning
tuning.SECONDS_BETWEEN_SAVES = reporting._SECONDS_BETWEEN_EVENTS = 0
self_play.SAMPLES_BETWEEN_SAVES = {"cpu": 8, "cuda": 8}
def listen(event):
    if str(event).startswith(sys.argv[1]) and getattr(event, "fraction", 1) > 0.5:
        os.kill(os.getpid(), signal.SIGKILL)
trainer.train(run_folder.RunFolder.open(Path("run")), listen)
"""


@pytest.fixture
def again(tiny_run):
    """The same run, not yet begun."""

    def create(**changes):
        files = Inputs.kept_in(tiny_run.inputs).files()
        return RunFolder.create(Path("run"), replace(tiny_run.settings, **changes), files)

    return create


def results(run):
    files = {
        p.name: p.read_bytes()
        for p in run.path.rglob("*")
        if p.parent.name in ("pools", "checkpoints")
    }
    return files, run.model.read_bytes(), [replace(r, seconds=0) for r in run.state().rounds]


def test_a_run_killed_at_any_point_resumes_to_the_same_result(tiny_run, again):
    run = again()
    points = [
        "cold start: fine",
        "round 1: sampling",
        "round 1: fine",
        "round 1: valid",
        "round 2: compile",
    ]
    for point in (*points, f"{tiny_run.state().selected.name}: exporting"):
        assert subprocess.run([sys.executable, "-c", KILLED, point]).returncode == -signal.SIGKILL
        with (run.path / "events.jsonl").open("a") as log:
            log.write('{"event": "torn by a ki')
        if point == points[0]:
            assert run.midway(0).exists()
        if point == points[1]:
            assert len(run.pool("round", 1)) == 8
            assert resolve("run", print) == resolve(str(run.checkpoint(0)), print)
    assert finished_runs("prooflite") == []
    train(RunFolder.open(run.path), lambda _: None)
    assert results(run) == results(tiny_run)
    assert all(each.admitted for each in run.state().rounds[1:])
    assert finished_runs("prooflite") == [run]
    assert [*run.path.rglob(".*.partial")] == []


def test_old_checkpoints_are_pruned_but_never_the_selected_one(tiny_run, again):
    run, first = again(), tiny_run.state().rounds[0]
    merits = [replace(first.validation, merit=merit) for merit in (1, 5, 2, 3, 4, 1)]
    with run.claimed():
        for number, scored in enumerate(merits):
            run.log(replace(first, number=number, validation=scored))
            run.checkpoint(number).touch()
            run.midway(number).touch()
            run.prune(run.state())
    assert {*run.checkpoint(0).parent.iterdir()} == {*map(run.checkpoint, (1, 3, 4, 5))}


def test_a_run_that_no_longer_improves_stops_early(again):
    train(run := again(rounds=50, patience=1), lambda _: None)
    state = run.state()
    assert "stopped early" in state.ended.message
    assert state.selected is state.rounds[-2]


def test_a_full_disk_stops_with_a_message_and_the_run_resumes(tiny_run, again, monkeypatch):
    run, limits = again(), resource.getrlimit(resource.RLIMIT_FSIZE)
    monkeypatch.setattr("litetui.training.self_play.SAMPLES_BETWEEN_SAVES", {"cpu": 8, "cuda": 8})

    def fill_the_disk(event):
        if str(event).startswith("round 1: fine"):
            resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))

    try:
        with pytest.raises(UserError, match=r"cannot write .*round-1"):
            train(run, fill_the_disk)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert run.state().ended.how == "failed"
    train(run, lambda _: None)
    assert results(run) == results(tiny_run)


def test_a_loss_that_is_not_a_number_stops_before_anything_is_saved(again):
    run = again()
    weights = safetensors.torch.load_file(run.start)
    safetensors.torch.save_file({k: v * float("nan") for k, v in weights.items()}, run.start)
    with pytest.raises(UserError, match="no longer a number"):
        train(run, lambda _: None)
    assert [*run.checkpoint(0).parent.iterdir()] == []


def test_a_round_that_admits_nothing_stops_and_exports_what_there_is(tiny_base, cli, monkeypatch):
    monkeypatch.setattr("litetui.policy.policy.MAX_PROGRAM_TOKENS", 8)
    names = "prooflite", "stratlite", "applite"
    ran = cli(
        "train", *names, "--base", tiny_base, "--out", "run", "--cold-start-examples", 24, *SMALL
    )
    assert (ran.status, "round 1 admitted none of its 4 samples" in ran.err) == (0, True)
    assert {name for (name, _), _ in RunFolder.open(Path("run")).cold_start_lessons()} == {*names}
    assert Path(ran.out.strip()).exists()
    assert "cold start: pass@1 0.0%" in cli("watch", "run").out


def test_a_run_goes_on_from_a_checkpoint_with_the_users_own_files(tiny_run, cli, monkeypatch):
    monkeypatch.setattr("litetui.policy.policy.MAX_PROGRAM_TOKENS", 8)
    shutil.copytree(tiny_run.path, "before")
    Path("c.csv").write_text("".join(candles_csv(synthetic_market(700, 3))))
    Path("corpus").write_text(json.dumps({"style": "Trend-following", "source": "signal long;"}))
    own = "--corpus", "corpus", "--candles", "c.csv", "--reward", "validity", "--rounds", 0
    command = (
        "train",
        "stratlite",
        "--base",
        "before",
        "--out",
        "run",
        "--cold-start-examples",
        9,
        *own,
        *SMALL,
    )
    assert cli(*command).status == 0
    run = RunFolder.open(Path("run"))
    assert run.start.read_bytes() == tiny_run.selected_checkpoint().read_bytes()
    assert len(Inputs.kept_in(run.inputs).market.series) == 700
    lessons = run.cold_start_lessons()
    assert {name for (name, _), _ in lessons} == {"prooflite", "stratlite"}
    assert [program for _, program in lessons].count("signal long;") == 3
    assert finished_runs("prooflite") == [run]
    shutil.rmtree("before")
    assert cli(*command).status == 0
    Path("corpus").write_text(json.dumps({"style": "trend-following", "source": "signal short;"}))
    assert "differs in its inputs" in cli(*command).err


@pytest.mark.parametrize(
    ("arguments", "content", "message"),
    [
        ("applite --reward validity", {}, "no validity reward"),
        ("prooflite applite --tasks f", {}, "LANG=FILE"),
        ("prooflite --tasks f", {"id": 1, "ref": "print 1;"}, "its spec must have"),
        ("prooflite --tasks f", {"id": 1, "spec": "x", "ref": "print y;"}, "own `ref` fails"),
        ("prooflite --corpus f", {"source": "print 1;"}, 'line 1 needs a "spec"'),
        ("prooflite --corpus f", {"spec": "x", "source": "print"}, "line 1: its program fails"),
        ("prooflite --base m.gguf", {}, "cannot be trained"),
        ("prooflite --families none", {}, "no prooflite family"),
    ],
)
def test_what_cannot_be_trained_is_refused_before_a_folder_is_made(
    cli, arguments, content, message
):
    Path("f").write_text(json.dumps(content))
    ran = cli("train", *arguments.split(), "--out", "run")
    assert (ran.status, message in ran.err, Path("run").exists()) == (2, True, False)


def test_two_trainers_cannot_share_a_folder(again, cli):
    run = again()
    with run.claimed():
        assert run.is_claimed()
        with pytest.raises(UserError, match="another trainer"):
            train(run, lambda _: None)
    assert not run.is_claimed()
    assert "differs in its rounds" in cli("train", "--out", run.path, "--rounds", 9).err


def test_an_unrelated_folder_is_never_overwritten_but_a_half_made_run_is_finished(again):
    Path("run/run-inputs").mkdir(parents=True)
    with pytest.raises(UserError, match="holds something else"):
        again()
    Path("run/trainer.lock").touch()
    assert again().start.exists()


def test_a_run_from_a_later_release_is_not_misread(again):
    (again().path / "run.json").write_text('{"format": 2}')
    with pytest.raises(UserError, match="later litetui"):
        RunFolder.open(Path("run"))


def test_torchrun_shares_a_whole_run(again, torchrun):
    run = again(rounds=1)
    assert "in 2 processes" in torchrun("-m", "litetui", "train", "--out", "run").stderr
    assert (run.state().finished, len(run.pool("round", 1))) == (True, 16)


def test_a_failed_download_is_one_message(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    command = module_command("litetui", "train", "prooflite", "--quick", "--out", "run")
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 2
    assert ran.stderr.splitlines()[-1].startswith(f"litetui: cannot download {QUICK.base}")
    assert RunFolder.open(Path("run")).state().ended.how == "failed"
