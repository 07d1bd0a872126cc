"""The frozen-model arm: a pool from Anthropic's Message Batches API, kept in a folder.

Creating a batch costs money and is not idempotent, so the folder records the attempt before it is
made, and the batch's id as soon as there is one.
"""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import sleep
from typing import TYPE_CHECKING, Any

from languages.record import Language
from litetui.errors import UserError
from litetui.files import MIB, read_text, write_bytes, write_text
from litetui.generation.card_prompt import program_in, system_prompt
from litetui.json_lines import read_json_lines

if TYPE_CHECKING:
    from anthropic import Anthropic

FORMAT = 1
MAX_REQUESTS = 100_000
_MAX_TOKENS = 2048
_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 1, 60
_MANIFEST, _REPLIES, _POOL = "batch.json", "replies.jsonl", "pool.jsonl"

# What the pool will say of a sample (`id`, and perhaps `style`), and the spec that asks for it.
Request = tuple[Mapping[str, str], str]


def submit(folder: Path, language: Language, model: str, requests: Sequence[Request]) -> str:
    """Gives the batch's id."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} is in use: collect the batch in it, or choose a new folder")
    if len(requests) > MAX_REQUESTS:
        raise UserError(f"a batch holds at most {MAX_REQUESTS:,} requests")
    shared = {"model": model, "max_tokens": _MAX_TOKENS, "system": system_prompt(language)}
    body: Any = [
        {"custom_id": f"r{n}", "params": shared | {"messages": [{"role": "user", "content": spec}]}}
        for n, (_, spec) in enumerate(requests)
    ]
    samples = [{**fields, "spec": spec} for fields, spec in requests]
    manifest = {
        "format": FORMAT,
        "id": None,
        "language": language.name,
        **shared,
        "samples": samples,
    }
    with _client() as client:
        from anthropic import APIStatusError

        folder.mkdir(parents=True, exist_ok=True)
        write_text(folder / _MANIFEST, json.dumps(manifest))
        try:
            batch = client.with_options(max_retries=0).messages.batches.create(requests=body)
        except APIStatusError as error:
            if error.status_code < 500:
                # It was refused, so there is no batch, and the folder can be used again.
                (folder / _MANIFEST).unlink()
            raise
    write_text(folder / _MANIFEST, json.dumps(manifest | {"id": batch.id}))
    return batch.id


def collect(folder: Path, batch_id: str | None, report: Callable[[str], None]) -> Path:
    """Waits for the batch, saves its replies as they came, and gives the pool made of them."""
    manifest = _manifest(folder)
    if not (folder / _REPLIES).exists():
        if not (batch_id := batch_id or manifest["id"]):
            raise UserError(
                "submitting was cut short, and may or may not have made a batch: "
                "look in your Anthropic console, and give its id with --id"
            )
        write_bytes(folder / _REPLIES, _await_replies(batch_id, report))
    replies = {
        record.get("custom_id"): (place, record)
        for place, record in read_json_lines(folder / _REPLIES)
    }
    lines, failures = [], Counter[str]()
    for number, fields in enumerate(manifest["samples"]):
        place, reply = replies.get(f"r{number}", ("", {"result": {"type": "missing"}}))
        match reply.get("result"):
            case {"type": "succeeded", "message": {"content": list(blocks)}}:
                text = "".join(block.get("text", "") for block in blocks if isinstance(block, dict))
                lines.append(json.dumps(fields | {"source": program_in(text)}) + "\n")
            case {"type": str(fate)}:
                failures[fate] += 1
            case _:
                raise UserError(f"{place}: this is not the result of a batch request")
    if failures:
        report("left out of the pool: " + ", ".join(f"{n} {fate}" for fate, n in failures.items()))
    if not lines:
        raise UserError(f"no request succeeded; {folder / _REPLIES} says why")
    write_text(folder / _POOL, "".join(lines))
    return folder / _POOL


def _manifest(folder: Path) -> dict[str, Any]:
    try:
        match json.loads(read_text(folder / _MANIFEST, 512 * MIB)):
            case {"format": int(version)} if version > FORMAT:
                raise UserError(f"{folder} was made by a later litetui: upgrade to open it")
            case {"id": str() | None, "samples": list()} as manifest:
                return dict(manifest)
    except ValueError:
        pass
    raise UserError(f"{folder / _MANIFEST} is not the record of a batch")


def _await_replies(batch_id: str, report: Callable[[str], None]) -> bytes:
    wait = _FIRST_WAIT_SECONDS
    with _client() as client:
        batches = client.messages.batches
        while (batch := batches.retrieve(batch_id)).processing_status != "ended":
            report(f"{batch.request_counts.processing:,} request(s) still in progress")
            sleep(wait)
            wait = min(2 * wait, _LONGEST_WAIT_SECONDS)
        with batches.with_streaming_response.results(batch_id) as response:
            return response.read()


@contextmanager
def _client() -> Iterator["Anthropic"]:
    try:
        import anthropic
    except ImportError:
        raise UserError('this needs the `anthropic` extra: `pip install ".[anthropic]"`') from None
    if not (os.environ.get("ANTHROPIC_API_KEY") or os.environ.get("ANTHROPIC_AUTH_TOKEN")):
        raise UserError("set ANTHROPIC_API_KEY to your key")
    try:
        with anthropic.Anthropic() as client:
            yield client
    except anthropic.AnthropicError as error:
        raise UserError(f"Anthropic's API: {error}") from error
