"""One round, against the plain way of doing it with transformers.

It goes on from the bundled model, or else from the run that `LITETUI_BENCH_RUN` names. The
baselines answer the same tasks as often, with the same weights, and then learn the same lessons.
None of their answers may be longer than our longest for that task, so a card that confuses the
model costs them nothing.
"""

import os
from pathlib import Path

from measuring import Row, drawn, seconds

import languages
from litetui.conversion.hub import fetch_model
from litetui.generation.prompt import TEMPERATURE, TOP_K, prompt_segments
from litetui.processes import keep_freed_memory, limit_spinning
from litetui.training.planning import Wish
from litetui.training.settings import LORA_RANK, LORA_SCALE

SAMPLES = 8


class Baseline:
    def __init__(self, run):
        import peft
        import safetensors.torch
        import torch
        import transformers
        from tokenizers import Tokenizer

        from litetui.policy.device import best_device, working_type

        base, self.device = fetch_model(run.settings.base), best_device()
        self.tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
        self.end = self.tokenizer.token_to_id("<|im_end|>")
        self.model = transformers.AutoModelForCausalLM.from_pretrained(
            base, dtype=working_type(self.device)
        )
        weights = safetensors.torch.load_file(run.start)
        if run.settings.tuning == "lora":
            adapters = peft.LoraConfig(
                r=LORA_RANK, lora_alpha=LORA_SCALE * LORA_RANK, target_modules="all-linear"
            )
            self.model = peft.get_peft_model(self.model, adapters)
            peft.set_peft_model_state_dict(self.model, weights)
        else:
            self.model.load_state_dict(weights, strict=False)
        self.model.to(self.device)
        self.autocast = torch.autocast(
            self.device.type, torch.bfloat16, working_type(self.device) is torch.bfloat16
        )

    def tokens(self, text):
        return self.tokenizer.encode(text).ids

    def prompt(self, spec, card):
        return self.tokens(card + "".join(text for text, _ in prompt_segments("prooflite", spec)))

    def sample(self, attempts, card):
        import torch

        for first in range(0, len(attempts), SAMPLES):
            ours = attempts[first : first + SAMPLES]
            with self.autocast:
                self.model.generate(
                    input_ids=torch.tensor([self.prompt(ours[0].spec, card)], device=self.device),
                    num_return_sequences=SAMPLES,
                    max_new_tokens=1 + max(len(self.tokens(each.source)) for each in ours),
                    do_sample=True,
                    temperature=TEMPERATURE,
                    top_k=TOP_K,
                    eos_token_id=self.end,
                    pad_token_id=self.end,
                )

    def learn(self, batches, card):
        import torch

        optimiser = torch.optim.AdamW([p for p in self.model.parameters() if p.requires_grad], 0)
        for batch in batches:
            pairs = [
                (self.prompt(spec, card), [*self.tokens(s), self.end]) for (_, spec), s in batch
            ]
            width = max(len(p + a) for p, a in pairs)
            tokens = [p + a + [self.end] * (width - len(p + a)) for p, a in pairs]
            labels = [[-100] * len(p) + a + [-100] * (width - len(p + a)) for p, a in pairs]
            tokens, labels = (torch.tensor(each, device=self.device) for each in (tokens, labels))
            with self.autocast:
                loss = self.model(input_ids=tokens, labels=labels, use_cache=False).loss
            loss.backward()
            optimiser.step()
            optimiser.zero_grad()
            loss.item()


def our_round(run):
    from litetui.training import self_play

    batches, learn = [], self_play.Policy.learn
    self_play.Policy.learn = lambda policy, batch, rate: (
        batches.append(batch) or learn(policy, batch, rate)
    )
    with run.claimed():
        play = self_play.SelfPlay(run, lambda _: None)
        run.save_cold_start(((e.language, e.spec), e.program) for e in drawn("prooflite", 99))
        return seconds(lambda: play.practise_and_learn(1)), run.pool("round", 1), batches


def rows():
    limit_spinning()
    keep_freed_memory()
    from litetui.policy.device import hardware

    before = os.environ.get("LITETUI_BENCH_RUN") or "bundled"
    tasks = 128 if hardware().has_gpu else 24
    asked = {"languages": ("prooflite",), "base": str(before), "tasks_per_round": tasks}
    run = Wish(asked | {"samples_per_task": SAMPLES}).run_in(Path("run"), hardware)
    ours, attempts, batches = our_round(run)
    yield Row(f"a round: {len(attempts)} samples, {sum(map(len, batches))} lessons", ours, "s")
    baseline, card = Baseline(run), languages.find("prooflite").card
    for name, text, target in (
        ("with", f"<|im_start|>system\n{card}<|im_end|>\n", 4),
        ("without", "", 2),
    ):
        theirs = seconds(
            lambda text=text: (baseline.sample(attempts, text), baseline.learn(batches, text))
        )
        yield Row(
            f"  against plain transformers, {name} the card", theirs / ours, "times", None, target
        )
