"""The bundled model's figures, by `sample` and `eval`: `model.py FOLDER [OPTION OF SAMPLE]...`.

The tasks are under `LITETUI_REFERENCE`. Pools are kept in FOLDER, and not sampled again.
"""

import os
import subprocess
import sys
from pathlib import Path

import languages
from litetui.files import write_bytes
from litetui.processes import module_command


def litetui(*arguments):
    command = module_command("litetui", *map(str, arguments))
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def main(folder, *options):
    reference = Path(os.environ["LITETUI_REFERENCE"])
    Path(folder).mkdir(exist_ok=True)

    def measure(name, language, k, asked=(), judged=()):
        if not (pool := Path(folder, f"{name}-{language}.jsonl")).exists():
            write_bytes(pool, litetui("sample", language, "-k", k, "--seed", 0, *asked, *options))
        figures = litetui("eval", language, pool, *asked, *judged).decode()
        print(f"== {name}, {language}", *judged, f"\n{figures}", flush=True)

    for language in ("prooflite", "applite"):
        measure("paper", language, 8, ("--tasks", reference / "paper" / language / "tasks.jsonl"))
    for language in languages.NAMES:
        measure("specs", language, 8, ("--tasks", reference / "specs" / f"{language}.jsonl"))
    for candles in sorted((reference / "paper" / "candles").glob("*.csv")):
        measure("styles", "stratlite", 32, judged=("--candles", candles))
    measure("styles", "prooflite", 8)


if __name__ == "__main__":
    main(*sys.argv[1:])
