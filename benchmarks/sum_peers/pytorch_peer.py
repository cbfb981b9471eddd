"""The sum in plain PyTorch: a matrix of phasors for some voxels at a time, times the weights."""

import functools
import math
from collections.abc import Callable
from typing import Any

import torch

# Pairs in a chunk. The smallest stays in the L2 cache, and the largest needs the fewest launches.
CHUNK_PAIRS = [2**22, 2**25, 2**27]


def settings(peer: str, x: Any, k: Any, w: Any) -> dict[str, Callable[[], Any]]:
    real = w.real.dtype
    is_reduced = x.dtype != real  # Double phases for float sums.
    k = (k if is_reduced else 2 * math.pi * k).T.contiguous()
    one = w.real.new_ones(())

    def phases(points: Any) -> Any:
        return (points @ k).frac_().to(real).mul_(2 * math.pi) if is_reduced else points @ k

    def by_polar(rows: int) -> Any:
        chunks = map(phases, x.split(rows))
        return torch.cat([torch.polar(one.expand_as(chunk), chunk) @ w for chunk in chunks])

    def by_real_products(rows: int) -> Any:
        plain, turned = (torch.view_as_real(a).flatten(1) for a in (w, 1j * w))
        chunks = map(phases, x.split(rows))
        sums = [(chunk.cos() @ plain).addmm_(chunk.sin_(), turned) for chunk in chunks]
        return torch.view_as_complex(torch.cat(sums).view(len(x), -1, 2))

    return {
        f"{way.__name__} rows={rows}": functools.partial(way, rows)
        for way in (by_polar, by_real_products)
        for rows in (max(1, pairs // len(w)) for pairs in CHUNK_PAIRS)
    }
