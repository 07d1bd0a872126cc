"""Our packing and sampling against plain transformers, on a processor and on CUDA."""

import json
from pathlib import Path

import pytest
import torch
import transformers

from litetui.conversion.export import export
from litetui.conversion.weights import Adapter
from litetui.errors import UserError
from litetui.policy import integers, network, policy, sampler, shard, team
from litetui.policy.attention import Packed
from litetui.policy.device import gauges, hardware, working_type
from litetui.policy.policy import Policy
from litetui.training.hardware import Hardware
from litetui.training.settings import LORA_SCALE

EXAMPLES = [
    (("prooflite", "Add 12 and 7"), "print 12 + 7;"),
    (("prooflite", "Show true, and say nothing else at all"), "print true;"),
]
DRAWS = [(("prooflite", "go " * (n % 5)), str(n)) for n in range(30)]
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_cuda)])
def device(request, monkeypatch):
    monkeypatch.setattr(team, "best_device", lambda: torch.device(request.param))
    return request.param


@pytest.fixture
def exact(monkeypatch):
    monkeypatch.setattr(network, "working_type", lambda _: torch.float32)
    monkeypatch.setattr(integers, "is_quicker", lambda *_: False)
    monkeypatch.setattr(policy, "MAX_PROGRAM_TOKENS", 12)


@pytest.fixture(params=["llama", "qwen3"])
def base(request, tiny_base, random_model):
    return tiny_base if request.param == "llama" else random_model("qwen3", is_tied=True)


@pytest.mark.parametrize("is_lora", [True, False], ids=["LoRA", "full"])
def test_what_torch_learns_is_what_llama_cpp_runs(base, cli, device, is_lora):
    taught = Policy(str(base), is_lora)
    for _ in range(80):
        taught.learn(EXAMPLES, 1e-2 if is_lora else 3e-3)
    assert {each.dtype for each in taught.shard.network.trained.values()} == {torch.float32}
    written = taught.sample([(prompt, "") for prompt, _ in EXAMPLES], 0.01)
    assert written == [(program, True) for _, program in EXAMPLES]
    taught.save(Path("tuned"))
    export(
        base, Path("m.gguf"), adapter=Adapter(Path("tuned"), LORA_SCALE), languages=["prooflite"]
    )
    ran = cli("generate", "prooflite", "Add 12 and 7", "--model", "m.gguf", "--temperature", 0)
    assert ran.out == "print 12 + 7;\n"


def test_a_base_without_our_chat_tokens_ends_with_its_own(tiny_base, cli):
    Path("plain").mkdir()
    for path in tiny_base.iterdir():
        content = path.read_bytes()
        renamed = content.replace(b"<|im_", b"<|other_") if path.suffix == ".json" else content
        Path("plain", path.name).write_bytes(renamed)
    test_what_torch_learns_is_what_llama_cpp_runs(Path("plain"), cli, "cpu", is_lora=False)


def test_packed_loss_is_that_of_each_example_alone(base, device, exact, monkeypatch):
    monkeypatch.setitem(shard._MOST_LOGIT_ROWS, device, 3)
    ours, plain = (
        Policy(str(base), False),
        transformers.AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32),
    )
    lessons = [([5, 6, 7], [8, 9]), ([10], [11, 12, 13, 14, 15, 2])]
    loss = sum(
        plain(torch.tensor([p + a]), labels=torch.tensor([[-100] * len(p) + a])).loss * len(a) / 8
        for p, a in lessons
    )
    loss.backward()
    assert sum(ours.shard.find_gradient(lessons)) / 8 == pytest.approx(loss.item(), rel=1e-3)
    for name, weight in plain.named_parameters():
        assert torch.allclose(ours.shard.network.trained[name].grad.cpu(), weight.grad, atol=1e-3)


@pytest.mark.skipif(not integers.is_quicker(torch.device("cpu")), reason="no 8-bit kernels")
@pytest.mark.parametrize("width", [96, 100])
@pytest.mark.parametrize("dtype", [torch.float32, working_type(torch.device("cpu"))], ids=str)
def test_8_bit_layers_follow_fp32_despite_huge_values(width, dtype):
    torch.manual_seed(0)
    weight, bias, pull = torch.randn(64, width), torch.randn(64), torch.randn(2, 9, 64)
    trained = [torch.randn(2, 9, width), torch.randn(4, width), torch.randn(64, 4) / 9]
    trained[0][..., 3] *= 300
    rows, down, up = (each.requires_grad_() for each in trained)
    rounded = integers.adapted_layer(weight, bias, down, up)(rows.to(dtype)).float()
    plain = rows @ (weight + LORA_SCALE * up @ down).T + bias
    results = ([each, *torch.autograd.grad(each, trained, pull)] for each in (rounded, plain))
    for ours, exact in zip(*results, strict=True):
        assert (ours - exact).norm() < 0.03 * exact.norm()


def test_a_gpus_way_of_attending_agrees_with_a_processors():
    layout = Packed([3, 1, 5], torch.device("cpu"))
    inputs = [torch.randn(9, heads, 8) for heads in (4, 2, 2)]
    assert torch.allclose(
        layout.attend(0, *inputs, 0.3), layout.attend_together(*inputs, 0.3), atol=1e-5
    )


def test_sharing_rows_changes_no_sample(base, device, exact, monkeypatch):
    monkeypatch.setattr(sampler, "TOP_K", 2)
    model = Policy(str(base))
    together = model.sample(DRAWS, 1.0)
    assert len(set(together)) > 20
    assert [model.sample([draw], 1.0)[0] for draw in DRAWS] == together

    monkeypatch.setattr(sampler, "TOP_K", 1)
    plain = transformers.AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32)
    prompts = [[5, 6, 7, 8], [9]]
    greedy = [plain.generate(torch.tensor([p]), do_sample=False, max_new_tokens=9) for p in prompts]
    written = model.shard.sample([(p, "") for p in prompts], 1.0, 2, 9)
    assert [p + w for p, w in zip(prompts, written, strict=True)] == [g[0].tolist() for g in greedy]


def test_running_out_of_memory_shrinks_the_batch_and_goes_on(tiny_base, device, exact, monkeypatch):
    roomy, tight = Policy(str(tiny_base)), Policy(str(tiny_base))
    hidden, room = tight.shard.network.hidden, 40

    def cramped(tokens, layout):
        if len(tokens) > room:
            torch.empty(1 << 60, dtype=torch.uint8, device=device)
        return hidden(tokens, layout)

    monkeypatch.setattr(tight.shard.network, "hidden", cramped)
    assert tight.sample(DRAWS, 1.0) == roomy.sample(DRAWS, 1.0)
    for _ in range(2):
        assert tight.learn(EXAMPLES * 4, 1e-2).losses == pytest.approx(
            roomy.learn(EXAMPLES * 4, 1e-2).losses, rel=1e-3
        )
    room = 0
    with pytest.raises(UserError, match="does not fit in memory"):
        tight.learn(EXAMPLES, 1e-2)


def test_a_card_is_fully_tuned_only_if_it_has_room():
    tunings = [Hardware("card", gib << 30, 1).tuning_for(596_000_000) for gib in (8, 12, 24)]
    assert tunings == ["lora", "lora", "full"]


@needs_cuda
def test_a_gpu_is_found_and_gauged():
    assert hardware().has_gpu
    assert gauges(torch.device("cuda", 0)).used_bytes > 0


TEAM = """
import json, os, sys, torch
from litetui.policy import integers, network, policy
integers.is_quicker = lambda *_: False
network.working_type, policy.MAX_PROGRAM_TOKENS = lambda _: torch.float32, 12
base, examples, draws = json.loads(sys.argv[1])
if os.environ["RANK"] == "0":
    leader = policy.Policy(base)
    losses = [leader.learn(batch, 1e-2)[0] for batch in (examples, examples[:1], examples)]
    written = leader.sample(draws, 1.0), leader.sample(draws[:1], 1.0)
    json.dump([losses, *written], open("result", "w"))
    shard = leader.shard
    policy.dismiss_followers()
else:
    shard = policy.follow()
open("weights" + os.environ["RANK"], "wb").write(shard.network.weights.detach().numpy().tobytes())
"""


def test_two_processes_end_with_equal_weights_even_past_an_empty_shard(
    tiny_base, exact, torchrun, monkeypatch
):
    Path("team.py").write_text(TEAM)
    torchrun("team.py", json.dumps([str(tiny_base), EXAMPLES, DRAWS]))
    assert Path("weights0").read_bytes() == Path("weights1").read_bytes()
    monkeypatch.setattr(team, "best_device", lambda: torch.device("cpu"))
    alone, (losses, written, one) = Policy(str(tiny_base)), json.loads(Path("result").read_text())
    batches = EXAMPLES, EXAMPLES[:1], EXAMPLES
    assert losses == pytest.approx([alone.learn(batch, 1e-2)[0] for batch in batches], rel=1e-3)
    assert (len(written), one) == (len(DRAWS), written[:1])
