"""Where bundled data is found, and where users' runs are kept."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# Inside the package once installed, and beside it in a checkout.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"


def home() -> Path:
    return Path(os.environ.get("LITETUI_HOME") or platformdirs.user_data_dir("litetui"))


def examples(language: str) -> list[Path]:
    return sorted((DATA / "examples").glob(f"*.{language}"))
