"""Error, time and energy of a call that queues work on PyTorch's default stream."""

import math
import threading
import time
from collections.abc import Callable
from typing import Any

import torch

Call = Callable[[], Any]

CHECKED_VOXELS = 1024
REFERENCE_CHUNK_PAIRS = 2**24
# Calls are timed in batches this long, so that the events' resolution does not matter.
BATCH_MS = 8
# Power takes this long to settle after a load starts.
SETTLING_S = 0.2
WARM_UP_S = 0.05


class Reference:
    """The sum in float64 at evenly spread voxels, the first and the last among them."""

    def __init__(self, x: Any, k: Any, w: Any) -> None:
        count = min(CHECKED_VOXELS, len(x))
        self._rows = torch.arange(count, device=x.device) * (len(x) - 1) // max(1, count - 1)
        k, w, sums = k.double().T, w.to(torch.complex128), []
        for points in x[self._rows].double().split(max(1, REFERENCE_CHUNK_PAIRS // len(w))):
            angle = (points @ k).frac_().mul_(2 * math.pi)
            sums.append(torch.complex(angle.cos(), angle.sin()) @ w)
        self._exact = torch.cat(sums)
        self._scale = torch.maximum(self._exact.norm(dim=0), math.sqrt(count) * w.norm(dim=0))

    def errors(self, out: Any) -> dict[str, float]:
        """`error` is the worst column's, by the measure of the tolerance."""
        difference = out[self._rows].to(torch.complex128) - self._exact
        return {
            "error": float((difference.norm(dim=0) / self._scale).max()),
            "relative_l2": float(difference.norm() / self._exact.norm()),
        }


def warm_up(call: Call) -> None:
    """Keeps the GPU busy until its clocks have risen."""
    end = time.perf_counter() + WARM_UP_S
    while time.perf_counter() < end:
        call()
        torch.cuda.synchronize()


def batch_ms(call: Call, count: int) -> float:
    """The time of one call in a batch. An untimed one goes first, and hides the host's delay."""
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    call()
    start.record()
    for _ in range(count):
        call()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end)) / count


def batch_size(call_ms: float) -> int:
    return math.ceil(BATCH_MS / call_ms)


def sustained_power(call: Call, call_ms: float, seconds: float) -> dict[str, float]:
    """Watts and the time of a call under a steady load. NVML's energy counter ticks about every
    0.1 s, so power is taken between the first and the last tick."""
    import pynvml

    pynvml.nvmlInit()
    card = pynvml.nvmlDeviceGetHandleByUUID(f"GPU-{torch.cuda.get_device_properties(0).uuid}")
    readings = [(time.perf_counter(), pynvml.nvmlDeviceGetTotalEnergyConsumption(card))]
    is_over = threading.Event()

    def watch() -> None:
        while not is_over.wait(0.002):
            if (millijoules := pynvml.nvmlDeviceGetTotalEnergyConsumption(card)) != readings[-1][1]:
                readings.append((time.perf_counter(), millijoules))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        sustained_ms = batch_ms(call, math.ceil(1e3 * (SETTLING_S + seconds) / call_ms))
    finally:
        is_over.set()
        watcher.join()
    ticks = [reading for reading in readings if reading[0] > readings[0][0] + SETTLING_S]
    if len(ticks) < 2:
        raise RuntimeError("NVML's energy counter ticked less than twice; measure for longer")
    (start_s, start_mj), (end_s, end_mj) = ticks[0], ticks[-1]
    return {"watts": (end_mj - start_mj) / 1e3 / (end_s - start_s), "sustained_ms": sustained_ms}
