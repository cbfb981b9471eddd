"""The sum as one fused Triton kernel, in three kinds. All add up in floats.

  triton-halves        Phasors and weights are rounded to halves, for the tensor cores.
  triton-split-halves  Each is two halves, which takes three products and keeps nearly a float.
  triton-fma           Float FMAs, for one column.

x and k are packed and padded once. Packing the weights and adding up the result's copies is timed.
"""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
import triton

from sum_peers.triton_kernels import sum_on_tensor_cores, sum_with_fmas, weights_to_halves


class Tiling(NamedTuple):
    voxels: int
    samples: int
    warps: int = 4
    stages: int = 3
    phases: str = "dot"  # Or "fma".


TENSOR_TILINGS = [
    *(Tiling(64, samples) for samples in (64, 128)),
    *(Tiling(128, samples, phases=phases) for phases in ("dot", "fma") for samples in (64, 32)),
    *(Tiling(voxels, 64, warps=8) for voxels in (128, 256)),
    Tiling(64, 64, stages=2),
    Tiling(128, 128, warps=8, stages=2),
    Tiling(64, 32, warps=2),
]
FMA_TILINGS = [
    *(Tiling(512, samples, stages=1, phases="fma") for samples in (1, 4)),
    Tiling(256, 8, stages=2, phases="fma"),
    Tiling(128, 16, phases="fma"),
    *(Tiling(voxels, pairs // voxels) for voxels in (64, 128) for pairs in (2048, 4096)),
]
# Among how many programs the samples are divided. Trying another costs no compilation.
COPIES = (4, 8, 16, 32)
MAX_FMA_TERMS = 4
# The least size of an axis of tl.dot, and a multiple of every tiling's samples.
LEAST_DOT_SIZE, SAMPLE_MULTIPLE = 16, 128


def padded(rows: Any, multiple: int) -> Any:
    return torch.nn.functional.pad(rows, (0, 0, 0, -len(rows) % multiple))


def dot_size(count: int) -> int:
    return max(LEAST_DOT_SIZE, int(triton.next_power_of_2(count)))


def as_halves(x: Any, k: Any) -> list[Any]:
    """Rows whose dot product is x·k to about 22 bits: it lacks only the product of remainders."""
    # A power of two for each term makes x and k equally large, so that both fit in halves.
    balance = torch.exp2(torch.round(torch.log2(k.abs().amax(0) / x.abs().amax(0)) / 2))
    x, k = x * balance, k / balance
    x_high, k_high = x.half(), k.half()
    pieces = (x_high, x_high, (x - x_high).half()), (k_high, (k - k_high).half(), k_high)
    spare = dot_size(3 * x.shape[1]) - 3 * x.shape[1]
    return [torch.nn.functional.pad(torch.cat(three, dim=1), (0, spare)) for three in pieces]


class PackedSum:
    """The operands for one tiling."""

    def __init__(self, peer: str, tiling: Tiling, x: Any, k: Any, w: Any) -> None:
        self._peer, self._tiling, self._voxels = peer, tiling, len(x)
        self._w = torch.view_as_real(w)
        x, k = padded(x.double(), tiling.voxels), padded(2 * math.pi * k.double(), SAMPLE_MULTIPLE)
        by_dot = tiling.phases == "dot"
        self._points = as_halves(x, k) if by_dot else [a.float().T.contiguous() for a in (x, k)]
        self._sizes = {
            "VOXELS": len(x),
            "SAMPLES": len(k),
            "TERMS": x.shape[1],
            "DEPTH": self._points[0].shape[1] if by_dot else 0,
            "TILE_VOXELS": tiling.voxels,
            "TILE_SAMPLES": tiling.samples,
        }

    def __call__(self, copies: int) -> Any:
        (given, columns, _), tiling = self._w.shape, self._tiling
        voxels, samples = self._sizes["VOXELS"], self._sizes["SAMPLES"]
        options = {**self._sizes, "num_warps": tiling.warps, "num_stages": tiling.stages}
        if self._peer == "triton-fma":
            kernel = sum_with_fmas
            weights = torch.nn.functional.pad(self._w[:, 0].T, (0, samples - given)).contiguous()
        else:
            kernel = sum_on_tensor_cores
            width, is_split = dot_size(2 * columns), self._peer == "triton-split-halves"
            options |= {"COLUMNS": columns, "WIDTH": width, "SPLIT": is_split}
            weights = self._w.new_empty((1 + is_split, 2, width, samples), dtype=torch.float16)
            pack = weights_to_halves[(samples // SAMPLE_MULTIPLE,)]
            pack(self._w, weights, given, samples, columns, width, is_split, SAMPLE_MULTIPLE)
        results = self._w.new_empty((copies, voxels, columns, 2))
        kernel[voxels // tiling.voxels, copies](*self._points, weights, results, **options)
        return torch.view_as_complex(results.sum(0)[: self._voxels])


def settings(peer: str, x: Any, k: Any, w: Any) -> dict[str, Callable[[], Any]]:
    calls: dict[str, Callable[[], Any]] = {}
    for tiling in FMA_TILINGS if peer == "triton-fma" else TENSOR_TILINGS:
        if tiling.phases == "fma" and x.shape[1] > MAX_FMA_TERMS:
            continue
        packed = PackedSum(peer, tiling, x, k, w)
        name = " ".join(f"{name}={value}" for name, value in tiling._asdict().items())
        calls |= {f"{name} copies={copies}": functools.partial(packed, copies) for copies in COPIES}
    return calls
