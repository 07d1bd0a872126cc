"""Makes a run's selected checkpoint the bundled adapter: `python scripts/bundle_model.py RUN`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from litetui.conversion.bundle import ADAPTER, DESCRIPTION, Bundle, sha256
from litetui.conversion.hub import fetch_model
from litetui.files import write_bytes, write_text
from litetui.training.run_folder import RunFolder


def main(run: RunFolder) -> None:
    tensors, base = load_file(run.selected_checkpoint()), fetch_model(run.settings.base)
    # Half the size, and still far finer than the Q8_0 that it is merged into.
    write_bytes(ADAPTER, save({name: each.astype(np.float16) for name, each in tensors.items()}))
    checked = sorted([*base.glob("model*.safetensors"), base / "tokenizer.json"])
    bundle = Bundle(
        run.settings.base,
        {path.name: sha256(path) for path in checked},
        [*run.settings.known_languages],
        sha256(ADAPTER),
    )
    write_text(DESCRIPTION, json.dumps(asdict(bundle), indent=2) + "\n")


if __name__ == "__main__":
    main(RunFolder.open(Path(sys.argv[1])))
