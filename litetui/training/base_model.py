"""Finds the model that a run starts from."""

from importlib.util import find_spec
from pathlib import Path

from litetui.errors import UserError

_TRAINING_LIBRARIES = ("torch", "transformers", "peft")
# Never pickled weights, and never code.
_FILES = ["config.json", "tokenizer.json", "model*.safetensors", "model.safetensors.index.json"]


def require_training_libraries() -> None:
    if missing := [name for name in _TRAINING_LIBRARIES if find_spec(name) is None]:
        raise UserError(
            f"training needs {', '.join(missing)}: install litetui with its `train` extra, "
            'for example with `pip install ".[train]"` in its folder'
        )


def fetch_base(name: str) -> Path:
    """A folder as it is, or a Hugging Face model, downloaded on first use."""
    if Path(name).is_dir():
        return Path(name)
    import huggingface_hub as hub

    try:
        return Path(hub.snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:
        # The hub's client raises its own errors, its HTTP library's, and the system's.
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise UserError(f"cannot download {name}: {reason}") from error
