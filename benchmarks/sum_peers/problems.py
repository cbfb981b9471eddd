"""The problems of the benchmark, their peers, and the speeds that polytrig should reach on them."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Target:
    tolerance: float
    peer: str | None = None  # Without one, only the tolerance has to be kept.
    must_reach: float | None = None  # Times the peer's speed, on an H100 or H200.
    goal: float | None = None


@dataclass(frozen=True)
class Problem:
    name: str
    terms: int
    columns: int
    targets: tuple[Target, ...]
    other_peers: tuple[str, ...] = ("pytorch", "pykeops")
    turns: float = 36  # The largest phase of three terms. More terms keep its RMS.
    coordinates: str = "float32"
    weights: str = "complex64"
    voxels: int = 65_536
    samples: int = 32_768
    file: str | None = None  # An .npz file with x, k and w, in the folder of reference data.

    @property
    def peers(self) -> list[str]:
        of_targets = [target.peer for target in self.targets if target.peer]
        return list(dict.fromkeys([*of_targets, *self.other_peers]))


PROBLEMS = [
    Problem(
        "3x1",
        3,
        1,
        (
            Target(1e-3, "sincosf", 1.7, 2.1),
            Target(5e-5, "sincosf", 1.45, 1.8),
            Target(1e-5, "sincosf", 1.25, 1.5),
        ),
        other_peers=("triton-fma", "pytorch", "pykeops"),
    ),
    Problem(
        "3x1-far",
        3,
        1,
        (Target(1e-5, "sincosf-double-phases", 1.8, 2.2),),
        turns=20_000,
        coordinates="float64",
    ),
    Problem(
        "3x1-double",
        3,
        1,
        (Target(1e-9, "sincospi", 1.5, 2.5),),
        coordinates="float64",
        weights="complex128",
    ),
    Problem(
        "4x8",
        4,
        8,
        (Target(1e-3, "triton-halves", 1.3, 2.0), Target(5e-5, "triton-split-halves", 1.1, 1.6)),
    ),
    Problem(
        "16x32",
        16,
        32,
        (Target(1e-3, "triton-halves", 1.1, 1.5), Target(5e-5, "triton-split-halves", 1.05, 1.3)),
    ),
    Problem(
        "scan",
        3,
        20,
        (Target(1e-3, "triton-halves", 1.2, 1.7),),
        voxels=192 * 192,
        samples=16_740,
        file="mri/spiral_20_coils.npz",
    ),
]

_ALONE = Problem("16x32-alone", 16, 32, (Target(1e-3), Target(5e-5)), other_peers=())
# How time, error and memory grow. These have no peers, and run only when they are named.
LARGE_PROBLEMS = [
    _ALONE,
    replace(_ALONE, name="16x32-more-voxels", voxels=10 * _ALONE.voxels),
    replace(_ALONE, name="16x32-more-samples", samples=10 * _ALONE.samples),
    # The size of a real 3-D reconstruction.
    Problem("volume", 17, 32, (Target(1e-4),), (), voxels=1_000_000, samples=1_000_000),
]

# How the gain falls on small sums. These too run only when they are named.
SMALL_PROBLEMS = [
    Problem(f"{d}x{c}-{name}", d, c, (Target(1e-3, peer),), (), voxels=voxels, samples=samples)
    for d, c, peer in [(3, 1, "sincosf"), (4, 8, "triton-halves"), (16, 32, "triton-halves")]
    for name, voxels, samples in [("small", 16_384, 8192), ("tiny", 4096, 2048)]
]


def make_arrays(problem: Problem, shared: Path) -> tuple[Any, Any, Any]:
    """x of shape (V, D), k of (S, D) and w of (S, C), the same in every process."""
    terms = problem.terms
    if problem.file:
        scan = np.load(shared / problem.file)
        # Weights of about 1, which spares the peers scaling them into the range of halves.
        w = scan["w"] / np.sqrt(np.mean(np.abs(scan["w"]) ** 2))
        arrays = scan["x"].reshape(-1, terms), scan["k"], w
    else:
        random = np.random.default_rng(100 * terms + problem.columns)
        largest_k = problem.turns / 1.5 * np.sqrt(3 / terms)
        arrays = (
            random.uniform(-0.5, 0.5, (problem.voxels, terms)),
            random.uniform(-largest_k, largest_k, (problem.samples, terms)),
            random.standard_normal((problem.samples, 2 * problem.columns)).view(np.complex128),
        )
    types = problem.coordinates, problem.coordinates, problem.weights
    x, k, w = map(np.ascontiguousarray, arrays, types)
    return x, k, w
