"""Gets models from Hugging Face. What is already here is used without touching the network."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from litetui.errors import UserError

# Never pickled weights, and never code.
_DESCRIPTION = ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"]
_WEIGHTS = ["model*.safetensors", "model.safetensors.index.json"]


def fetch_description(name: str) -> Path:
    """The folder of a model, with at least what says whether it can be used."""
    return _snapshot(name, _DESCRIPTION, needed=_DESCRIPTION[:3])


def fetch_model(name: str, report: Callable[[str], None] | None = None) -> Path:
    """A folder as it is, or a Hugging Face model, downloaded on first use."""
    return _snapshot(name, _DESCRIPTION + _WEIGHTS, [*_DESCRIPTION[:3], _WEIGHTS[0]], report)


def fetch_gguf(name: str, quantisation: str) -> Path:
    """From a repository of GGUF files. `quantisation` is part of a file's name."""
    import huggingface_hub as hub

    def matching(files: list[str]) -> list[str]:
        ggufs = [each for each in files if each.endswith(".gguf") and "mmproj" not in each]
        return sorted(each for each in ggufs if quantisation.lower() in each.lower())

    if (folder := _cached(name)) and (kept := matching([*map(str, folder.rglob("*"))])):
        return Path(kept[0])
    with _downloading(name):
        if found := matching(hub.list_repo_files(name)):
            return Path(hub.hf_hub_download(name, found[0]))
    raise UserError(f"{name} has no GGUF file with {quantisation} in its name")


def _snapshot(
    name: str, patterns: list[str], needed: list[str], report: Callable[[str], None] | None = None
) -> Path:
    if os.path.isdir(name):  # noqa: PTH112
        return Path(name)
    folder = _cached(name)
    if (
        folder
        and all(any(folder.glob(each)) for each in needed)
        and _has_every_shard(folder, needed)
    ):
        return folder
    import huggingface_hub as hub

    bar = _bar_that_reports(name, report) if report else None
    # On a thread, since the hub's client finishes its files before it lets Ctrl-C through.
    download = partial(hub.snapshot_download, name, allow_patterns=patterns, tqdm_class=bar)
    with _downloading(name):
        return Path(ThreadPoolExecutor(1).submit(download).result())


def _bar_that_reports(name: str, report: Callable[[str], None]) -> Any:
    from huggingface_hub.utils.tqdm import tqdm

    furthest, done = 0, Counter[int]()

    class Bar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            # There are bars for files, for bytes received and for bytes written.
            nonlocal furthest
            done[id(self)] += int(n or 0)
            if (megabytes := done[id(self)] // 10**6) > furthest:
                furthest = megabytes
                report(
                    f"downloading {name}, once only: {megabytes:,} of {self.total / 1e6:,.0f} MB"
                )

    return Bar


def _has_every_shard(folder: Path, needed: list[str]) -> bool:
    shards = [*folder.glob("model-*-of-*.safetensors")]
    return (
        _WEIGHTS[0] not in needed
        or not shards
        or len(shards) == int(shards[0].stem.rpartition("-")[2])
    )


def _cached(name: str) -> Path | None:
    from huggingface_hub.constants import HF_HUB_CACHE

    with suppress(OSError, ValueError):
        repository = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
        return repository / "snapshots" / (repository / "refs" / "main").read_text().strip()
    return None


@contextmanager
def _downloading(name: str) -> Iterator[None]:
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        yield
    except Exception as error:
        # The hub's client raises its own errors, its HTTP library's, and the system's.
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise UserError(f"cannot download {name}: {reason}") from error
