"""Installs llama-cpp-python, for CUDA where that can work, and says so while it builds."""

import os
import shutil
import subprocess
import sys
import time
import tomllib
from pathlib import Path

SECONDS_BETWEEN_REPORTS = 30


def requirement() -> str:
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())
    return next(each for each in project["project"]["dependencies"] if each.startswith("llama"))


def has_gpu() -> bool:
    tool = shutil.which("nvidia-smi")
    return bool(tool) and b"GPU 0" in subprocess.run([tool, "-L"], capture_output=True).stdout


def main() -> int:
    command = [sys.executable, "-m", "pip", "install", "--quiet", requirement()]
    environment = dict(os.environ)
    nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
    if not has_gpu():
        plan = "No NVIDIA GPU found: building for this processor. That takes about 5 minutes."
    elif not nvcc:
        plan = "Found a GPU but no CUDA toolkit (nvcc): building for the processor, for 5 minutes."
    else:
        plan = "Found a GPU and the CUDA toolkit: building for CUDA. That takes much longer."
        environment["CMAKE_ARGS"] = f"-DGGML_CUDA=on {os.environ.get('CMAKE_ARGS', '')}"
        environment.setdefault("CUDACXX", nvcc)
        # pip would otherwise reuse a wheel that it once built without CUDA.
        command.append("--no-cache-dir")
    print(f"      {plan}", flush=True)
    started = time.monotonic()
    with subprocess.Popen(command, env=environment) as pip:
        while True:
            try:
                return pip.wait(SECONDS_BETWEEN_REPORTS)
            except subprocess.TimeoutExpired:
                print(f"      still compiling, {time.monotonic() - started:.0f} s", flush=True)


if __name__ == "__main__":
    sys.exit(main())
