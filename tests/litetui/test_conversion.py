import json
import shutil
from pathlib import Path

import numpy as np
import peft
import pytest
import torch
import transformers
from tokenizers import Tokenizer

from litetui.conversion.export import export
from litetui.conversion.weights import Adapter
from litetui.errors import UserError
from litetui.generation.llama import Context, LlamaModel
from litetui.generation.prompt import prompt_segments

SPEC = "Zoë's 1234 ÷ 5, I'LL say 'so'"
PROGRAM = 'let x = 100;\n  if x {\n    label "a";\n}\n'


@pytest.mark.parametrize("is_lora", [True, False], ids=["merged from LoRA", "fully tuned"])
@pytest.mark.parametrize("kind", ["llama", "qwen3", "qwen2", "llama3"])
def test_llama_cpp_agrees_with_torch_on_tokens_and_logits(
    tiny_base, random_model, monkeypatch, kind, is_lora
):
    torch.manual_seed(0)
    base = tiny_base if kind == "llama" else random_model(kind, is_tied=is_lora)
    tokens = (
        Tokenizer.from_file(str(base / "tokenizer.json"))
        .encode("".join(text for text, _ in prompt_segments("applite", SPEC)) + PROGRAM)
        .ids
    )
    model = transformers.AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32)

    def logits():
        return model(torch.tensor([tokens])).logits[0, -1].detach().numpy()

    untuned = logits()
    if is_lora:
        model = peft.get_peft_model(
            model, peft.LoraConfig(r=4, lora_alpha=12, target_modules="all-linear")
        )
    for weight in (each for each in model.parameters() if each.requires_grad):
        weight.data += 0.05 * torch.randn_like(weight)
    model.save_pretrained("tuned", max_shard_size="5MB")
    shutil.copy(base / "tokenizer.json", "tuned")
    adapter = Adapter(Path("tuned/adapter_model.safetensors"), 3) if is_lora else None
    theirs = logits()
    assert np.std(theirs - untuned) > 0.3 * np.std(theirs)
    # As shipped, in 8 bits; then with no matrix rounded, where only the cache's 16 bits differ.
    for block, tolerance in ((32, 0.1), (10**9, 0.01)):
        monkeypatch.setattr("litetui.conversion.export._Q8_BLOCK", block)
        export(
            base if is_lora else Path("tuned"),
            Path("m.gguf"),
            adapter=adapter,
            languages=["applite"],
        )
        exported = LlamaModel(Path("m.gguf"), "m")
        assert exported.tokenize([*prompt_segments("applite", SPEC), (PROGRAM, False)]) == tokens
        assert np.std(Context(exported, 128).read_prompt(tokens) - theirs) < tolerance * np.std(
            theirs
        )


def test_an_export_that_fails_leaves_nothing(tiny_base):
    def interrupt(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export(tiny_base, Path("m.gguf"), progress=interrupt)
    assert [*Path().iterdir()] == []
    shutil.copytree(tiny_base, "cut")
    Path("cut/model.safetensors").write_bytes((tiny_base / "model.safetensors").read_bytes()[:-9])
    with pytest.raises(UserError, match="not a whole safetensors"):
        export(Path("cut"), Path("m.gguf"))


@pytest.mark.parametrize(
    "change", [{"model_type": "gpt2"}, {"rope_parameters": {"rope_type": "yarn"}}]
)
def test_what_cannot_be_exported_is_refused_before_its_weights_are_needed(tiny_base, cli, change):
    shutil.copytree(tiny_base, "other", ignore=lambda *_: ["model.safetensors"])
    config = json.loads(Path("other/config.json").read_text())
    Path("other/config.json").write_text(json.dumps(config | change))
    for ran in (
        cli("train", "prooflite", "--base", "other"),
        cli("generate", "prooflite", "x", "--model", "other"),
    ):
        assert (ran.status, "cannot be exported" in ran.err) == (2, True)
