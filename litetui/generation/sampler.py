"""Samples a GGUF model in a child process, which never outlives the call."""

import json
from collections.abc import Generator
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryFile
from threading import Event
from typing import NamedTuple

from kit.machine import stop_if_set
from litetui.errors import UserError
from litetui.processes import module_command

MAX_SPEC_CHARACTERS = 2000


class Sample(NamedTuple):
    source: str
    logprob: float
    # False if the token limit cut it short.
    finished: bool


def sample(
    model: Path, language: str, spec: str, count: int, seed: int | None, cancel: Event | None
) -> Generator[Sample, None, None]:
    """Each sample, as soon as it ends."""
    if not spec.strip():
        raise UserError("the spec is empty: say what the program should do")
    if len(spec) > MAX_SPEC_CHARACTERS:
        raise UserError(f"the spec is too long: the limit is {MAX_SPEC_CHARACTERS:,} characters")
    request = {
        "model": str(model),
        "language": language,
        "spec": spec,
        "count": count,
        "seed": seed,
    }
    command = module_command("litetui.generation.worker")
    with TemporaryFile() as log, Popen(command, stdin=PIPE, stdout=PIPE, stderr=log) as worker:
        assert worker.stdin and worker.stdout
        try:
            worker.stdin.write(json.dumps(request).encode())
            worker.stdin.close()
            for line in worker.stdout:
                stop_if_set(cancel)
                reply = json.loads(line) if line.endswith(b"\n") else {"samples": []}
                if "error" in reply:
                    raise UserError(reply["error"])
                yield from (Sample(*fields) for fields in reply["samples"])
            if status := worker.wait():
                log.seek(0)
                last_words = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise UserError(f"the model's process died (status {status}). {last_words}".strip())
        finally:
            worker.kill()
