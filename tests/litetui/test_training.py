"""The trainer's mechanics, on a tiny random model with the base's architecture and tokenizer."""

import json
import shutil
import subprocess
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer

import languages
from litetui.candles.markets import conditions_for
from litetui.errors import UserError
from litetui.generation.export import Exporter
from litetui.generation.llama import Model
from litetui.generation.prompt import render_prompt
from litetui.processes import module_command
from litetui.training import policy as policy_module
from litetui.training.base_model import fetch_base
from litetui.training.curriculum import Curriculum, Task
from litetui.training.events import Progress, Round
from litetui.training.judging import admit, judge
from litetui.training.policy import Policy
from litetui.training.run_folder import RunFolder
from litetui.training.run_index import finished_runs
from litetui.training.settings import QUICK
from litetui.training.trainer import train

EXAMPLES = [
    (render_prompt("prooflite", "Add 12 and 7"), "print 12 + 7;"),
    (render_prompt("prooflite", "Show true, and say nothing else at all"), "print true;"),
]
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")


@pytest.fixture(scope="module")
def tiny_base(tmp_path_factory):
    real, folder = fetch_base(QUICK.base), tmp_path_factory.mktemp("base")
    shape = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2}
    heads = {"num_attention_heads": 4, "num_key_value_heads": 2, "head_dim": 16}
    config = transformers.AutoConfig.from_pretrained(real, **shape, **heads, initializer_range=0.2)
    # Or the end token's embedding would be zero, and it could never be learned.
    config.pad_token_id = None
    torch.manual_seed(0)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    shutil.copy(real / "tokenizer.json", folder)
    return folder


@pytest.fixture
def tiny_run(tiny_base, monkeypatch):
    monkeypatch.setattr(policy_module, "MAX_PROGRAM_TOKENS", 8)
    sizes = {"cold_start_examples": 16, "tasks_per_round": 2, "validation_tasks": 3, "rounds": 2}
    untimed = {"cold_start_seconds": None, "self_play_seconds": None}
    settings = replace(QUICK, languages=languages.NAMES, base=str(tiny_base), **sizes, **untimed)
    return lambda name: RunFolder.create(Path(name), settings)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
def test_what_torch_learns_is_what_llama_cpp_runs(tiny_base, monkeypatch, device):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: device == "cuda")
    policy = Policy(tiny_base, seed=0)
    policy.fine_tune(EXAMPLES * 320, 1e-2, Random(0), lambda *_: None)
    prompts, programs = map(list, zip(*EXAMPLES, strict=True))
    assert policy.sample(prompts, None, lambda _: None) == programs

    weights = dict(policy.merged_weights())
    Exporter(tiny_base).write(Path("tiny.gguf"), weights.items(), ["prooflite"])
    exported = Model("tiny.gguf", sequences=1)
    prompt = render_prompt("prooflite", "Zoë's 1234 × <|im_end|> 5") + "let x = 100;\n  print x;"  # noqa: RUF001
    tokens = Tokenizer.from_file(str(tiny_base / "tokenizer.json")).encode(prompt).ids
    assert exported.tokenize(prompt) == tokens
    assert tokens.count(2) == 1

    merged = transformers.AutoModelForCausalLM.from_pretrained(tiny_base, dtype=torch.float32)
    merged.load_state_dict({name: torch.tensor(w) for name, w in weights.items()}, strict=False)
    expected = merged(torch.tensor([tokens])).logits[0, -1].detach().numpy()
    assert np.corrcoef(exported.read_prompt(tokens), expected)[0, 1] > 0.995


def test_a_stopped_run_resumes_to_the_same_model(tiny_run):
    whole, broken = tiny_run("whole"), tiny_run("broken")
    train(whole, lambda _: None)

    def interrupt_round_2(event):
        if isinstance(event, Progress) and event.phase.startswith("round 2"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(broken, interrupt_round_2)
    assert broken.state().ended.how == "stopped"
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


def test_a_base_that_cannot_be_exported_is_refused_before_training(tiny_base, cli):
    shutil.copytree(tiny_base, "other")
    config = json.loads(Path("other/config.json").read_text())
    Path("other/config.json").write_text(json.dumps(config | {"model_type": "gpt2"}))
    ran = cli("train", "prooflite", "--base", "other")
    assert ran.status == 2
    assert "cannot be exported" in ran.err


@pytest.mark.parametrize("name", languages.NAMES)
def test_every_family_gives_verified_tasks(name):
    conditions, random = conditions_for([name]), Random(0)
    curriculum = Curriculum(name, conditions)
    for family in curriculum.families:
        tasks = [task for _ in range(12) if (task := curriculum.draw(family, random))]
        assert len(tasks) >= 9, family["specs"]
        for task in tasks:
            assert not set("${|}") & set(task.spec)
            assert judge(task, task.reference, conditions).rung == "ok"
    kept_out = {task.spec for task in islice(curriculum.tasks(Random(1)), 40)}
    assert not kept_out & {task.spec for task in islice(curriculum.tasks(Random(1), kept_out), 40)}


def test_only_right_answers_are_admitted_and_only_two_for_a_task():
    task = Task("prooflite", "Add 1 and 2", "print 1 + 2;", "3")
    rungs = {
        None: "compile",
        " ": "compile",
        "```\nprint 1 + 2;\n```": "compile",
        "print 3 / 0;": "run",
        "print 1 + 2; if false { print typo; }": "run",
        "print 1 + 2; print 0;": "gate",
        "print 1 + 2;": "ok",
        "print  1+2; // again": "ok",
        "print 2 + 1;": "ok",
        "print (2 + 1);": "ok",
    }
    samples = [judge(task, source, conditions_for([])) for source in rungs]
    assert [sample.rung for sample in samples] == [*rungs.values()]
    assert [sample.source for sample in admit(samples)] == ["print 1 + 2;", "print 2 + 1;"]
