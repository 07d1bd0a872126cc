"""The trainer's mechanics, on a tiny random model with the base's architecture and tokenizer."""

import subprocess
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
import torch

import languages
from languages.rewards import Task
from litetui.conversion.export import export
from litetui.conversion.resolve import resolve
from litetui.conversion.weights import Adapter
from litetui.errors import UserError
from litetui.generation.prompt import render_prompt
from litetui.processes import module_command
from litetui.training import policy as policy_module
from litetui.training.events import Progress, Round
from litetui.training.judging import Exercise, admit, judge
from litetui.training.policy import Policy
from litetui.training.run_folder import RunFolder
from litetui.training.run_index import finished_runs
from litetui.training.settings import LORA_SCALE, QUICK
from litetui.training.trainer import train

EXAMPLES = [
    (render_prompt("prooflite", "Add 12 and 7"), "print 12 + 7;"),
    (render_prompt("prooflite", "Show true, and say nothing else at all"), "print true;"),
]
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")


@pytest.fixture
def tiny_run(tiny_base, monkeypatch):
    monkeypatch.setattr(policy_module, "MAX_PROGRAM_TOKENS", 8)
    sizes = {"cold_start_examples": 16, "tasks_per_round": 2, "validation_tasks": 3, "rounds": 2}
    untimed = {"cold_start_seconds": None, "self_play_seconds": None}
    settings = replace(QUICK, languages=languages.NAMES, base=str(tiny_base), **sizes, **untimed)
    return lambda name: RunFolder.create(Path(name), settings)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
def test_what_torch_learns_is_what_llama_cpp_runs(tiny_base, monkeypatch, cli, device):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: device == "cuda")
    policy = Policy(tiny_base, seed=0)
    policy.fine_tune(EXAMPLES * 320, 1e-2, Random(0), lambda *_: None)
    prompts, programs = map(list, zip(*EXAMPLES, strict=True))
    assert policy.sample(prompts, None, lambda _: None) == programs

    policy.save(Path("adapter"))
    export(
        tiny_base,
        Path("tiny.gguf"),
        adapter=Adapter(Path("adapter"), LORA_SCALE),
        languages=["prooflite"],
    )
    ran = cli("generate", "prooflite", "Add 12 and 7", "--model", "tiny.gguf", "--temperature", 0)
    assert ran.out == "print 12 + 7;\n"


def test_a_stopped_run_resumes_to_the_same_model(tiny_run):
    whole, broken = tiny_run("whole"), tiny_run("broken")
    train(whole, lambda _: None)

    def interrupt_round_2(event):
        if isinstance(event, Progress) and event.phase.startswith("round 2"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(broken, interrupt_round_2)
    assert broken.state().ended.how == "stopped"
    checkpoints = [resolve(str(each), print) for each in (broken.path, broken.checkpoint(1))]
    assert checkpoints[0] == checkpoints[1] != resolve(str(broken.checkpoint(0)), print)
    assert finished_runs("applite") == [whole]
    with (broken.path / "events.jsonl").open("a") as log:
        log.write('{"event": "torn by a ki')
    resumed = []
    train(RunFolder.open(broken.path), resumed.append)
    assert [event.number for event in resumed if isinstance(event, Round)] == [2]
    assert broken.model.read_bytes() == whole.model.read_bytes()
    assert finished_runs("applite") == [broken, whole]


def test_two_trainers_cannot_share_a_folder(tiny_run, cli):
    run = tiny_run("run")
    with run.claimed():
        assert run.is_claimed()
        with pytest.raises(UserError, match="another trainer"):
            train(run, lambda _: None)
    assert not run.is_claimed()
    assert "differs in its rounds" in cli("train", "--out", run.path, "--rounds", 9).err


def test_a_run_from_a_later_release_is_not_misread(tiny_run):
    run = tiny_run("run")
    (run.path / "run.json").write_text('{"format": 2}')
    with pytest.raises(UserError, match="later litetui"):
        RunFolder.open(run.path)


def test_a_failed_download_is_one_message(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    command = module_command("litetui", "train", "prooflite", "--quick", "--out", "run")
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 2
    assert ran.stderr.splitlines()[-1].startswith(f"litetui: cannot download {QUICK.base}")
    assert RunFolder.open(Path("run")).state().ended.how == "failed"


def test_only_right_answers_are_admitted_and_only_two_for_a_task():
    task = Exercise("prooflite", Task("t", "Add 1 and 2", "print 1 + 2;"))
    rungs = {
        None: "compile",
        " ": "compile",
        "```\nprint 1 + 2;\n```": "compile",
        "print 3 / 0;": "run",
        "print 1 + 2; if false { print typo; }": "run",
        "print 1 + 2; print 0;": "gate",
        "print 1 + 2;": "ok",
        "print  1+2; // again": "ok",
        "print 3;": "gate",
        "print 2 + 1;": "ok",
        "let a = 1; print a + 2;": "ok",
        "let a = 2; print 1 + a;": "ok",
    }
    samples = [judge(task, source) for source in rungs]
    assert [sample.rung for sample in samples] == [*rungs.values()]
    assert [sample.source for sample in admit(samples)] == [
        "print 1 + 2;",
        "let a = 1; print a + 2;",
    ]
