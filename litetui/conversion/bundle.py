"""The adapter that comes with litetui, and the base that it was trained on."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from litetui.errors import UserError
from litetui.places import MODELS

ADAPTER, DESCRIPTION = MODELS / "adapter.safetensors", MODELS / "adapter.json"


@dataclass(frozen=True)
class Bundle:
    base: str
    # By file name, of the base's weights and tokenizer.
    base_sha256: dict[str, str]
    languages: list[str]
    sha256: str

    @classmethod
    def load(cls) -> Self:
        return cls(**json.loads(DESCRIPTION.read_bytes()))

    def require_base(self, folder: Path) -> None:
        """On any other weights, the adapter would give nonsense and no error."""
        for name, wanted in self.base_sha256.items():
            if not (folder / name).exists() or sha256(folder / name) != wanted:
                raise UserError(
                    f"{name} of {self.base} is not the one that the bundled model was trained on. "
                    f"If it is damaged, delete {folder.parent.parent} and try again"
                )


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
