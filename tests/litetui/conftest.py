import asyncio
import json
import shutil
import subprocess
import sys
import time
from contextlib import asynccontextmanager, suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from textual import events
from textual.widgets import Button

from languages.rewards import Task
from litetui.app.workbench import Workbench
from litetui.conversion.export import export
from litetui.conversion.hub import fetch_model
from litetui.editing.document import Document
from litetui.training.settings import QUICK, Settings

QWEN_WORDS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"  # noqa: E501


@pytest.fixture
def until():
    async def wait(holds, explain=str, seconds=90):
        deadline = time.monotonic() + seconds
        while not holds():
            assert time.monotonic() < deadline, explain()
            await asyncio.sleep(0.01)

    return wait


@pytest.fixture
def serve():
    """Starts a local server. Its function takes the method, path and body, and gives a reply."""
    servers = []

    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                status, content = answer(self.command, self.path, body and json.loads(body))
                kind = {bytes: "application/binary", str: "text/event-stream"}.get(type(content))
                content = content if kind else json.dumps(content)
                content = content if isinstance(content, bytes) else content.encode()
                self.send_response(status)
                self.send_header("content-type", kind or "application/json")
                self.send_header("content-length", len(content))
                # The client may have been interrupted.
                with suppress(ConnectionError):
                    self.end_headers()
                    self.wfile.write(content)

            do_POST = do_HEAD = do_GET

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 128

        servers.append(Server(("127.0.0.1", 0), Handler))
        Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


class User:
    def __init__(self, pilot, until):
        self.pilot, self.app, self.until = pilot, pilot.app, until

    @property
    def pane(self):
        return self.app.edit.pane

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.screen for text in texts), lambda: self.screen)

    async def settle(self):
        await self.pilot.pause()
        await self.until(lambda: self.pane.results.is_current)
        await self.pilot.pause()

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.pilot.pause()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.pilot.pause()

    async def enter(self, text):
        await self.paste(text)
        await self.press("enter")

    async def click(self, caption):
        await self.pilot.click(
            next(b for b in self.app.screen.query(Button) if b.label.plain == caption)
        )
        await self.pilot.pause()


@pytest.fixture
def editing(until):
    @asynccontextmanager
    async def start(name=None, source=None, size=(120, 40), surroundings=None):
        if source is not None:
            Path(name).write_bytes(source.encode())
        app = Workbench([Document.of_file(Path(name))] if name else [], surroundings)
        async with app.run_test(size=size, notifications=True) as pilot:
            user = User(pilot, until)
            await user.settle()
            yield user

    return start


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    """A tiny random model with the base's architecture and tokenizer."""
    import torch
    import transformers

    real, folder = fetch_model(QUICK.base), tmp_path_factory.mktemp("base")
    shape = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2}
    heads = {"num_attention_heads": 4, "num_key_value_heads": 2, "head_dim": 16}
    config = transformers.AutoConfig.from_pretrained(real, **shape, **heads, initializer_range=0.2)
    # Or the end token's embedding would be zero, and it could never be learned.
    config.pad_token_id = None
    torch.manual_seed(0)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(real / name, folder)
    return folder


def _random_model(tokens_from, kind, is_tied):
    """As in Qwen3, its heads are wider than its width implies, and its vocabulary is padded."""
    import torch
    import transformers
    from tokenizers import Regex, Tokenizer, pre_tokenizers

    torch.manual_seed(0)
    folder = Path("base")
    tokenizer = Tokenizer.from_file(str(tokens_from / "tokenizer.json"))
    steps = (
        pre_tokenizers.Split(Regex(QWEN_WORDS), "isolated"),
        pre_tokenizers.ByteLevel(False, use_regex=False),
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([*steps])
    sizes = {
        "hidden_size": 64,
        "intermediate_size": 96,
        "num_hidden_layers": 2,
        "vocab_size": tokenizer.get_vocab_size() + 64,
    }
    heads = {"num_attention_heads": 4, "num_key_value_heads": 2} | (
        {"head_dim": 128} if kind == "qwen3" else {}
    )
    rope = {"rope_type": "default", "rope_theta": 1e6}
    if kind == "llama3":
        bands = {
            "low_freq_factor": 1.0,
            "high_freq_factor": 4.0,
            "original_max_position_embeddings": 40,
        }
        kind, rope = "llama", {"rope_type": "llama3", "rope_theta": 500.0, "factor": 32.0, **bands}
    config = transformers.AutoConfig.for_model(
        kind,
        **sizes,
        **heads,
        rope_parameters=rope,
        initializer_range=0.1,
        tie_word_embeddings=is_tied,
        eos_token_id=2,
    )
    transformers.AutoModelForCausalLM.from_config(config).to(torch.bfloat16).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


@pytest.fixture
def random_model(tiny_base):
    return partial(_random_model, tiny_base)


@pytest.fixture
def torchrun(monkeypatch):
    """Runs two processes, which meet on the loopback interface."""

    def run(*arguments):
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
        place = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
        command = [sys.executable, "-m", "torch.distributed.run", *place, "--nproc-per-node=2"]
        ran = subprocess.run(
            [*command, *map(str, arguments)], capture_output=True, text=True, timeout=600
        )
        assert ran.returncode == 0, ran.stderr
        return ran

    return run


@pytest.fixture(scope="session")
def tiny_run(tiny_base, tmp_path_factory):
    """A finished run that answers its own three tasks some of the time."""
    from litetui.training.inputs import Inputs
    from litetui.training.run_folder import RunFolder
    from litetui.training.trainer import train

    folder = tmp_path_factory.mktemp("run")
    tasks = [Task(str(n), f"Double {n}", f"print {n} * 2;") for n in range(3, 6)]
    corpus = [
        (("prooflite", task.spec), f"print {task.id} {way};")
        for task in tasks
        for way in ("* 2", "+ 2")
    ]
    settings = Settings(
        ("prooflite",),
        base=str(tiny_base),
        cold_start_examples=0,
        examples_per_step=2,
        rounds=2,
        patience=9,
        tasks_per_round=4,
        samples_per_task=4,
        validation_tasks=2,
        validation_samples=2,
        start=str(folder / "start"),
    )
    from litetui.policy.policy import Policy

    policy = Policy(str(tiny_base))
    others = [
        (("prooflite", spec), "print 1;")
        for spec in ("What is the sum of 1 to 9?", "count", "x " * 30)
    ]
    for step in range(150):
        policy.learn(corpus + others, 1e-2 * (1 - step / 150))
    policy.save(folder / "start")
    run = RunFolder.create(folder / "whole", settings, Inputs({"prooflite": tasks}).files())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LITETUI_HOME", str(folder / "home"))
        patch.setattr("litetui.training.self_play.SAMPLES_BETWEEN_SAVES", {"cpu": 8, "cuda": 8})
        train(run, lambda _: None)
    return run


@pytest.fixture(scope="session")
def tiny_model(tiny_base, tmp_path_factory):
    """A GGUF file that adds 12 and 7 about half of the time, and otherwise errs."""
    from litetui.conversion.weights import Adapter
    from litetui.policy.policy import Policy
    from litetui.training.settings import LORA_SCALE

    answers = ["print 12 + 7;", "print 7 + 12;", "print 12 * 7;", "print 12 / 0;"]
    pairs = [(("prooflite", "Add 12 and 7"), answer) for answer in answers]
    policy, folder = Policy(str(tiny_base)), tmp_path_factory.mktemp("model")
    for step in range(150):
        policy.learn(pairs, 1e-2 * (1 - step / 150))
    policy.save(folder / "adapter")
    adapter = Adapter(folder / "adapter", LORA_SCALE)
    export(tiny_base, folder / "tiny.gguf", adapter=adapter, languages=["prooflite"])
    return str(folder / "tiny.gguf")


@pytest.fixture
def endpoint(serve):
    """Starts a mock of an OpenAI-compatible server. Its function writes the reply to a request."""

    def start(write):
        asked = []

        def answer(_method, path, body):
            if path == "/v1/models":
                return 200, {"data": [{"id": "only"}]}
            asked.append(body)
            text = write(body)
            parts = [{"delta": {"content": part}} for part in (text[:9], text[9:])]
            chunks = [{"choices": [each]} for each in (*parts, {"finish_reason": "stop"})]
            return 200, "".join(
                f"data: {json.dumps(each)}\n\n" for each in chunks
            ) + "data: [DONE]\n"

        return serve(answer), asked

    return start
