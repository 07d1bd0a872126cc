import asyncio
import json
import shutil
import time
from contextlib import asynccontextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from textual import events
from textual.widgets import Button

from litetui.app.workbench import Workbench
from litetui.conversion.export import export
from litetui.conversion.hub import fetch_model
from litetui.editing.document import Document
from litetui.training.settings import QUICK


@pytest.fixture
def until():
    async def wait(holds, explain=str, seconds=120):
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
                self.end_headers()
                self.wfile.write(content)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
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
    async def start(name=None, source=None, size=(120, 40)):
        if source is not None:
            Path(name).write_bytes(source.encode())
        app = Workbench([Document.of_file(Path(name))] if name else [])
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


@pytest.fixture(scope="session")
def tiny_model(tiny_base, tmp_path_factory):
    """A GGUF file that adds 12 and 7 about half of the time, and otherwise errs."""
    from random import Random

    from litetui.conversion.weights import Adapter
    from litetui.generation.prompt import render_prompt
    from litetui.training.policy import Policy
    from litetui.training.settings import LORA_SCALE

    answers = ["print 12 + 7;", "print 7 + 12;", "print 12 * 7;", "print 12 / 0;"]
    pairs = [(render_prompt("prooflite", "Add 12 and 7"), answer) for answer in answers]
    policy, folder = Policy(tiny_base, seed=0), tmp_path_factory.mktemp("model")
    policy.fine_tune(pairs * 300, 1e-2, Random(0), lambda *_: None)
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
