"""Finds or makes the GGUF file of whatever `--model` names on this machine or on Hugging Face."""

import hashlib
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock

from litetui.conversion.bundle import ADAPTER, Bundle
from litetui.errors import UserError
from litetui.places import BUNDLED, cache_folder
from litetui.training.run_folder import RunFolder

Report = Callable[[str], None]

_HUB_ID = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?::([\w.-]+))?", re.ASCII)
# Part of each cached file's name, so that a better converter does not find an older one's files.
_CONVERTER = 1


def resolve(name: str, report: Report) -> Path:
    if name == BUNDLED:
        bundle = Bundle.load()
        return _converted(
            bundle.base, bundle.sha256, report, ADAPTER, bundle.languages, bundle.require_base
        )
    path = Path(name).expanduser() if name.startswith("~/") else Path(name)
    if RunFolder.exists(path):
        run = RunFolder.open(path)
        if run.model.exists():
            return run.model
        return _of_checkpoint(run, run.selected_checkpoint(), report)
    if path.suffix == ".safetensors" and path.is_file():
        return _of_checkpoint(RunFolder.of_checkpoint(path), path, report)
    if path.is_file():
        return path
    if path.is_dir():
        if not (path / "config.json").exists():
            raise UserError(f"{name} is neither a training run nor a model's folder")
        return _converted(name, _identity(*path.glob("*")), report)
    if (hub := _HUB_ID.fullmatch(name)) and not (
        path.suffix in (".gguf", ".safetensors") or path.parent.is_dir()
    ):
        if hub[2] or hub[1].lower().endswith("gguf"):
            from litetui.conversion.hub import fetch_gguf

            report(f"fetching {name}")
            return fetch_gguf(hub[1], hub[2] or "Q8_0")
        return _converted(name, name, report)
    raise UserError(f"{name} is no run, checkpoint, GGUF file, Hugging Face id or URL")


def _of_checkpoint(run: RunFolder, checkpoint: Path, report: Report) -> Path:
    return _converted(
        run.settings.base, _identity(checkpoint), report, checkpoint, run.settings.known_languages
    )


def _identity(*paths: Path) -> str:
    return repr([(str(p.resolve()), p.stat().st_size, p.stat().st_mtime_ns) for p in sorted(paths)])


def _converted(
    base: str,
    identity: str,
    report: Report,
    checkpoint: Path | None = None,
    languages: Sequence[str] = (),
    require_base: Callable[[Path], None] = lambda _: None,
) -> Path:
    digest = hashlib.sha256(f"{_CONVERTER} {identity}".encode(errors="replace")).hexdigest()[:12]
    target = cache_folder("models") / f"{Path(base).name[:60]}-{digest}.gguf"
    if target.exists():
        return target
    from litetui.conversion.architecture import Architecture
    from litetui.conversion.export import export
    from litetui.conversion.hub import fetch_description, fetch_model
    from litetui.conversion.weights import Adapter
    from litetui.training.settings import LORA_SCALE

    with FileLock(target.with_suffix(".lock")):
        for left_by_a_kill in target.parent.glob(f".{target.name}.*.partial"):
            left_by_a_kill.unlink()
        if not target.exists():
            report(f"fetching {base}")
            # Before the weights, which may be gigabytes.
            Architecture(fetch_description(base), base)
            require_base(folder := fetch_model(base, report))
            export(
                folder,
                target,
                adapter=Adapter(checkpoint, LORA_SCALE) if checkpoint else None,
                languages=languages,
                progress=lambda share: report(f"converting {base}, once only: {share:.0%}"),
            )
    return target
