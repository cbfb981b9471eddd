"""What FourierSum costs on the host, called from PyTorch on a GPU: a warm call, and a plan.

A call is timed while the GPU is kept busy with something else, so that it never waits for the GPU.
That time includes launching its kernels. It is the median of 15 batches of 50 calls.
"""

import statistics
import time
from collections.abc import Callable
from typing import Any

import torch

from polytrig import FourierSum

BATCHES, CALLS = 15, 50
BUSY_CLOCKS = 20_000_000  # About 10 ms, which is longer than a batch.


def host_microseconds(call: Callable[[], Any]) -> float:
    times = []
    for _ in range(BATCHES):
        torch.cuda.synchronize()
        torch.cuda._sleep(BUSY_CLOCKS)
        start = time.perf_counter()
        for _ in range(CALLS):
            call()
        times.append((time.perf_counter() - start) / CALLS)
    return 1e6 * statistics.median(times)


def plan_milliseconds(x: Any, k: Any, w: Any) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    op = FourierSum(x, k)
    op.prepare(w.shape[1], w.dtype)
    torch.cuda.synchronize()
    return 1e3 * (time.perf_counter() - start)


def main() -> None:
    x, k = torch.rand(65_536, 4, device="cuda"), 20 * torch.rand(32_768, 4, device="cuda")
    w = torch.randn(len(k), 8, dtype=torch.complex64, device="cuda")
    first, *later = (plan_milliseconds(x, k, w) for _ in range(6))
    print(f"{torch.cuda.get_device_name()}, 4 terms, 8 columns")
    print(f"The process's first plan, {len(x):,} × {len(k):,}: {first:.0f} ms")
    print(f"A later plan: {statistics.median(later):.1f} ms")

    op, w = FourierSum(x[:4096], k[:4096]), w[:4096]
    out, parameter = op(w), w.clone().requires_grad_()
    calls: dict[str, Callable[[], Any]] = {
        "op(w, out=out)": lambda: op(w, out=out),
        "op(w)": lambda: op(w),
        "op(w), where w requires a gradient": lambda: op(parameter),
        "For scale, torch.neg(w)": lambda: torch.neg(w),
    }
    for name, call in calls.items():
        print(f"{name}: {host_microseconds(call):.1f} µs")


if __name__ == "__main__":
    main()
