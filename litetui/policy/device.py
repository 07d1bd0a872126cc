"""The device that this process trains on. Run as a module, it prints what it found as JSON."""

import json
import time
from contextlib import suppress
from dataclasses import asdict

import torch

from litetui.training.events import Gpu
from litetui.training.hardware import Hardware


def best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda", torch.cuda.current_device())
    return torch.device("cpu")


def working_type(device: torch.device) -> torch.dtype:
    """bfloat16 only where it is native. Emulated, it is slower than fp32."""
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if is_native else torch.float32


def device_name(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"the processor ({torch.get_num_threads()} threads)"


def free_bytes(device: torch.device) -> int | None:
    """Of a GPU. A processor's memory is overcommitted, so asking tells little."""
    if device.type != "cuda":
        return None
    torch.cuda.empty_cache()
    return torch.cuda.mem_get_info(device)[0]


def is_out_of_memory(error: RuntimeError) -> bool:
    return isinstance(error, torch.OutOfMemoryError) or "can't allocate memory" in str(error)


def gauges(device: torch.device) -> Gpu | None:
    if device.type != "cuda":
        return None
    (free, total), load = torch.cuda.mem_get_info(device), None
    # NVML is missing from some containers, and has errors of its own.
    with suppress(Exception):
        load = torch.cuda.utilization(device)
    return Gpu(load, total - free, total)


def hardware() -> Hardware:
    device = best_device()
    size = 4096 if device.type == "cuda" else 768
    square = torch.ones(size, size, dtype=working_type(device), device=device)

    def seconds() -> float:
        started = time.perf_counter()
        (square @ square)[0, 0].item()
        return time.perf_counter() - started

    speed = 2 * size**3 / min(seconds() for _ in range(8))
    return Hardware(device_name(device), free_bytes(device), speed)


if __name__ == "__main__":
    print(json.dumps(asdict(hardware())))
