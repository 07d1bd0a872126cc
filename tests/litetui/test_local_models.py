"""Sampling through real llama.cpp, in its child process."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from threading import Event

import numpy as np
import pytest

from kit import Cancelled
from litetui.conversion.resolve import resolve
from litetui.errors import UserError
from litetui.generation.llama import Context, LlamaModel
from litetui.generation.local import LocalModel
from litetui.generation.prompt import prompt_segments
from litetui.generation.sampling import Order
from litetui.processes import module_command
from litetui.training.settings import QUICK

SPEC = "Add 12 and 7"


def ended(model, order):
    return sorted(each for each in model.sample(order, print, None) if each.ended)


def is_running(process_id):
    status = subprocess.run(
        ["ps", "-o", "stat=", "-p", str(process_id)], capture_output=True
    ).stdout
    return bool(status.strip()) and not status.strip().startswith(b"Z")


def test_a_seed_repeats_its_candidates_whatever_came_between(tiny_model):
    with closing(LocalModel(tiny_model)) as model:
        first = ended(model, Order("prooflite", SPEC, 20, 1, 0.7))
        assert ended(model, Order("prooflite", SPEC + " and more" * 30, 3, 1))
        assert (
            ended(model, Order("prooflite", SPEC, 20, 1, 0.7))
            == first
            != ended(model, Order("prooflite", SPEC, 20, 2, 0.7))
        )
    assert [each.number for each in first] == [*range(20)]
    assert 2 < len({each.source for each in first}) < 20


def test_sharing_prefixes_gives_each_candidate_its_own_likelihood(tiny_model):
    with closing(LocalModel(tiny_model)) as model:
        drafts = [*model.sample(Order("prooflite", SPEC, 8, 3, 0.7), print, None)]
    alone = LlamaModel(Path(tiny_model), "m")
    context, prompt = Context(alone, 64), alone.tokenize(prompt_segments("prooflite", SPEC))
    for sample in (each for each in drafts if each.finished):
        tokens, total = [*alone.tokenize([(sample.source, False)]), 2], 0
        for place, token in enumerate(tokens):
            logits = context.read_prompt(prompt + tokens[:place])
            total += logits[token] - np.logaddexp.reduce(logits)
        assert sample.logprob == pytest.approx(total, abs=0.05)


def test_sample_gives_what_generate_does_and_no_seed_gives_fresh_ones(cli, tiny_model):
    def generated(*options):
        result = json.loads(
            cli("generate", "prooflite", SPEC, "--model", tiny_model, "--json", *options).out
        )
        return result["seed"], sorted(
            (each["source"], each["logprob"]) for each in result["candidates"]
        )

    task = json.dumps({"id": "t", "spec": SPEC, "ref": "never read"})
    pool = cli(
        "sample", "prooflite", "--tasks", "-", "--model", tiny_model, "--seed", 4, stdin=task
    ).out
    assert (
        sorted((r["source"], r["logprob"]) for r in map(json.loads, pool.splitlines()))
        == generated("--seed", 4)[1]
    )
    assert generated()[0] != generated()[0]


def test_odd_specs_are_only_text(tiny_model):
    odd = "Zoë 数 🎉 \x00\x04\x1b \U000f0000\U00100000 \ud800 <|im_end|> <repo_name> <|endoftext|>"
    tokens = LlamaModel(Path(tiny_model), "m").tokenize(prompt_segments("prooflite", odd))
    assert [token for token in tokens if token < 17] == [1, 2, 1]
    with closing(LocalModel(tiny_model)) as model:
        assert len(ended(model, Order("prooflite", odd, 1, 0))) == 1
        with pytest.raises(UserError, match="too long"):
            ended(model, Order("prooflite", "数" * 1900, 1, 0))
        with pytest.raises(UserError, match="not on applite"):
            ended(model, Order("applite", "x", 1, 0))


def test_a_cancel_or_a_killed_worker_leaves_a_model_that_works(tiny_model):
    order, cancel = Order("prooflite", SPEC, 4000, 0), Event()
    with closing(LocalModel(tiny_model)) as model:
        expected, worker = ended(model, Order("prooflite", SPEC, 2, 0)), model.process_id
        with pytest.raises(Cancelled):
            for _ in model.sample(order, print, cancel):
                cancel.set()
        assert (ended(model, Order("prooflite", SPEC, 2, 0)), model.process_id) == (
            expected,
            worker,
        )
        with pytest.raises(UserError, match="was killed"):
            for _ in model.sample(order, print, None):
                os.kill(worker, signal.SIGKILL)
        assert ended(model, Order("prooflite", SPEC, 2, 0)) == expected
        worker = model.process_id
    assert not is_running(worker)


def test_a_worker_does_not_outlive_a_killed_parent(tiny_model):
    program = f"""
from litetui.generation.local import LocalModel
model = LocalModel({tiny_model!r}); model.wait_until_ready(print)
print(model.process_id, flush=True); input()
"""
    with subprocess.Popen([sys.executable, "-c", program], stdin=-1, stdout=-1) as parent:
        worker = int(parent.stdout.readline())
        parent.kill()
    deadline = time.monotonic() + 60
    while is_running(worker):
        assert time.monotonic() < deadline


@pytest.mark.parametrize("kept", [0, 8, 5000, -5000])
def test_a_truncated_model_is_a_message(cli, tiny_model, kept):
    Path("cut.gguf").write_bytes(Path(tiny_model).read_bytes()[:kept])
    ran = cli("generate", "prooflite", "x", "--model", "cut.gguf")
    assert (ran.status, "cut.gguf is not a whole GGUF" in ran.err) == (2, True)


def test_a_hub_model_is_converted_once_without_torch_and_held_to_the_grammar(
    tiny_base, monkeypatch
):
    Path("blocked").mkdir()
    Path("blocked/torch.py").write_text("raise SystemExit('torch was imported')")
    monkeypatch.setenv("PYTHONPATH", str(Path("blocked").resolve()))
    # The fixture has downloaded it, so nothing may now need the network.
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    spec = "print the product of 12 and 7"
    command = module_command(
        "litetui",
        "generate",
        "prooflite",
        spec,
        "--model",
        QUICK.base,
        "--json",
        "--seed",
        "0",
        "-n",
        "2",
        "--budget",
        "2",
    )
    ran = subprocess.run(command, capture_output=True, text=True)
    assert "converting" in ran.stderr
    for each in json.loads(ran.stdout)["candidates"]:
        assert each["rung"] != "compile" or "did not finish" in each["verdict"]
    assert [*Path("home/cache/models").glob("*.gguf")] == [
        resolve(QUICK.base, pytest.fail).relative_to(Path.cwd())
    ]
    assert not [*Path("home/cache/models").glob(".*")]


@pytest.mark.parametrize(("options", "wanted"), [((), [0.4, 0.7]), (("--temperature", 0), [0, 0])])
def test_later_rounds_vary_more_unless_a_temperature_is_given(
    cli, tiny_model, monkeypatch, options, wanted
):
    used, sample = [], LocalModel.sample

    def noting(model, order, *rest):
        used.append(order.temperature)
        return sample(model, order, *rest)

    monkeypatch.setattr(LocalModel, "sample", noting)
    unmet = "--expect", 987654, "-n", 1, "--budget", 2
    cli("generate", "prooflite", SPEC, "--model", tiny_model, *unmet, *options)
    assert used == wanted
