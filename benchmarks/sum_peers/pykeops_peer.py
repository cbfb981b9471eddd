"""The sum as a PyKeOps reduction, with its fast sine and cosine."""

import math
from collections.abc import Callable
from typing import Any

import torch
from pykeops.torch import LazyTensor

# The 2-D scheme keeps a copy of the result for every block of samples.
MAX_2D_COLUMNS = 8


def settings(peer: str, x: Any, k: Any, w: Any) -> dict[str, Callable[[], Any]]:
    (samples, columns), terms = w.shape, x.shape[1]
    k = 2 * math.pi * k

    def reduce(parts: int, **options: str) -> Any:
        """Dividing the samples over a batch axis gives the GPU more blocks."""
        batch = (parts,) if parts > 1 else ()
        points = LazyTensor(x.view(*(1 for _ in batch), len(x), 1, terms))
        phase = points | LazyTensor(k.view(*batch, 1, samples // parts, terms))
        re, im = (
            LazyTensor(part.to(x.dtype).contiguous().view(*batch, 1, samples // parts, columns))
            for part in (w.real, w.imag)
        )
        cosine, sine = phase.cos(), phase.sin()
        products = (cosine * re - sine * im).concat(cosine * im + sine * re)
        sums = products.sum(len(batch) + 1, **options)
        sums = sums.sum(0) if batch else sums
        return torch.complex(sums[:, :columns], sums[:, columns:])

    def reduce_interleaved() -> Any:
        """The shortest formula, on the complex numbers as they lie in memory."""
        phase = LazyTensor(x[:, None]) | LazyTensor(k[None])
        plain, turned = (
            LazyTensor(torch.view_as_real(a).to(x.dtype).view(1, samples, -1)) for a in (w, 1j * w)
        )
        sums = (phase.cos() * plain + phase.sin() * turned).sum(1)
        return torch.view_as_complex(sums.view(len(x), columns, 2))

    parts = math.gcd(samples, 8)
    calls: dict[str, Callable[[], Any]] = {
        f"direct_sum parts={parts}": lambda: reduce(parts, sum_scheme="direct_sum"),
        "direct_sum": lambda: reduce(1, sum_scheme="direct_sum"),
        "block_sum": lambda: reduce(1, sum_scheme="block_sum"),
        "interleaved": reduce_interleaved,
    }
    if columns <= MAX_2D_COLUMNS:
        calls["block_sum GPU_2D"] = lambda: reduce(1, sum_scheme="block_sum", backend="GPU_2D")
    return calls
