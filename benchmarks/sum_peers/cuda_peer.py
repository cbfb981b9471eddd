"""Launches the kernels of sincos.cu, through CuPy, on PyTorch's tensors."""

import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cupy
import numpy as np
import torch

# The struct in sincos.cu, its type of phases, and a turn in its unit.
VARIANTS = {
    "sincosf": ("FloatPhases", torch.float32, 2 * math.pi),
    "sincosf-double-phases": ("DoublePhases", torch.float64, 1),
    "sincospi": ("Doubles", torch.float64, 2),
}
# Voxels for each thread, and threads in a block.
BLOCKS = [(4, 256), (2, 256), (8, 128), (4, 128), (1, 256)]
BLOCKS_PER_MULTIPROCESSOR = [8, 16, 32]


@functools.cache
def compile_kernel(variant: str, terms: int, voxels_per_thread: int, threads: int) -> Any:
    macros = dict(
        VARIANT=variant, TERMS=terms, VOXELS_PER_THREAD=voxels_per_thread, THREADS=threads
    )
    options = ("--std=c++17", *(f"-D{name}={value}" for name, value in macros.items()))
    return cupy.RawKernel(Path(__file__).with_name("sincos.cu").read_text(), "sum", options)


def settings(peer: str, x: Any, k: Any, w: Any) -> dict[str, Callable[[], Any]]:
    variant, phase_type, turn = VARIANTS[peer]
    x, k = x.to(phase_type), (k.double() * turn).to(phase_type)
    (voxels, terms), samples = x.shape, len(k)
    multiprocessors = torch.cuda.get_device_properties(x.device).multi_processor_count

    def run(voxels_per_thread: int, threads: int, grid: tuple[int, int]) -> Any:
        parts = w.new_empty((grid[1], voxels, 1))
        addresses = [np.uint64(tensor.data_ptr()) for tensor in (x, k, w, parts)]
        kernel = compile_kernel(variant, terms, voxels_per_thread, threads)
        # Both libraries are on the default stream.
        kernel(grid, (threads,), (*addresses, np.int32(voxels), np.int32(samples)))
        return parts.sum(0)

    calls: dict[str, Callable[[], Any]] = {}
    for voxels_per_thread, threads in BLOCKS:
        blocks = math.ceil(voxels / (voxels_per_thread * threads))
        for waves in BLOCKS_PER_MULTIPROCESSOR:
            parts = max(1, waves * multiprocessors // blocks)
            name = f"voxels_per_thread={voxels_per_thread} threads={threads} parts={parts}"
            calls[name] = functools.partial(run, voxels_per_thread, threads, (blocks, parts))
    return calls
