"""Where bundled data is found, and where users' runs are kept."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# Inside the package once installed, and beside it in a checkout.
_ROOT = _PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
DATA, MODELS = _ROOT / "data", _ROOT / "models"
# What users call the model that comes with litetui.
BUNDLED = "bundled"


def home() -> Path:
    return Path(os.environ.get("LITETUI_HOME") or platformdirs.user_data_dir("litetui"))


def cache_folder(*names: str) -> Path:
    """A folder, made if need be, for what can be downloaded or computed again."""
    chosen = os.environ.get("LITETUI_HOME")
    root = Path(chosen, "cache") if chosen else Path(platformdirs.user_cache_dir("litetui"))
    root.joinpath(*names).mkdir(parents=True, exist_ok=True)
    return root.joinpath(*names)


def examples(language: str) -> list[Path]:
    return sorted((DATA / "examples").glob(f"*.{language}"))
