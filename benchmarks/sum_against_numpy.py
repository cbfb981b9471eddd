"""FourierSum on the CPU against chunked NumPy, each with its best settings, in one run.

Usage: python benchmarks/sum_against_numpy.py [--voxels V] [--samples S] [--terms D] [--columns C]

Both may use every core, unless OMP_NUM_THREADS limits them. CPU time is given beside the time on
the clock, because NumPy's sines and cosines use one core.
"""

import argparse
import functools
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from polytrig import FourierSum

CHUNK_ROWS = (8, 32, 128, 512)
TOLERANCES = (1e-3, 1e-4, 1e-5)
ROUNDS = 3


def by_complex_exponentials(x: Any, k: Any, w: Any, rows: int) -> Any:
    """What most people write."""
    angular = (2 * np.pi * k).T
    return np.concatenate(
        [np.exp(1j * (x[i : i + rows] @ angular)) @ w for i in range(0, len(x), rows)]
    )


def by_real_products(x: Any, k: Any, w: Any, rows: int) -> Any:
    """What an expert writes: vectorised float sines and cosines, real products, no temporaries."""
    angular = np.ascontiguousarray((2 * np.pi * k).T)
    for_cosines, for_sines = w.view(np.float32), (1j * w).view(np.float32)
    phases, values = np.empty((2, rows, len(k)), np.float32)
    out = np.empty((len(x), for_sines.shape[1]), np.float32)
    for i in range(0, len(x), rows):
        n = min(rows, len(x) - i)
        np.matmul(x[i : i + n], angular, out=phases[:n])
        out[i : i + n] = np.cos(phases[:n], out=values[:n]) @ for_cosines
        out[i : i + n] += np.sin(phases[:n], out=values[:n]) @ for_sines
    return out.view(np.complex64)


def seconds(call: Callable[[], Any]) -> tuple[float, float]:
    """On the clock, and of all cores together."""
    clock, cpu = time.perf_counter(), time.process_time()
    call()
    return time.perf_counter() - clock, time.process_time() - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name, default in (("voxels", 4096), ("samples", 4096), ("terms", 4), ("columns", 8)):
        parser.add_argument(f"--{name}", type=int, default=default)
    sizes = parser.parse_args()
    random = np.random.default_rng(0)
    x = random.uniform(-0.5, 0.5, (sizes.voxels, sizes.terms)).astype(np.float32)
    k = random.uniform(-20, 20, (sizes.samples, sizes.terms)).astype(np.float32)
    w = random.standard_normal((sizes.samples, 2 * sizes.columns), np.float32).view(np.complex64)
    exact = np.exp(2j * np.pi * (x[:256].astype(np.float64) @ k.T)) @ w

    calls: dict[str, Callable[[], Any]] = {}
    for name, peer in (("exp", by_complex_exponentials), ("cos and sin", by_real_products)):
        settings = [functools.partial(peer, x, k, w, rows) for rows in CHUNK_ROWS]
        calls[f"NumPy, {name}"] = min(settings, key=lambda call: seconds(call)[1])
    for tolerance in TOLERANCES:
        calls[f"FourierSum, {tolerance:.0e}"] = functools.partial(FourierSum(x, k, tolerance), w)
    errors = [np.linalg.norm(c()[:256] - exact) / np.linalg.norm(exact) for c in calls.values()]
    best = np.min([[seconds(call) for call in calls.values()] for _ in range(ROUNDS)], axis=0)

    print("| Method | Clock, ms | CPU, ms | Speed over exp | Over cos and sin | Relative L2 |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, (clock, cpu), error in zip(calls, best, errors, strict=True):
        speeds = " | ".join(f"{peer[0] / clock:.1f} ({peer[1] / cpu:.1f})" for peer in best[:2])
        print(f"| {name} | {1e3 * clock:.0f} | {1e3 * cpu:.0f} | {speeds} | {error:.1e} |")
    print("\nSpeeds are by the clock, and in brackets by CPU time.")


if __name__ == "__main__":
    main()
