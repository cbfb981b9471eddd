"""The sum as a PyKeOps reduction, with its fast sine and cosine."""

import math
from collections.abc import Callable
from typing import Any

import torch
from pykeops.torch import Genred, LazyTensor

# The 2-D scheme keeps a copy of the result for every block of samples.
MAX_2D_COLUMNS = 8


def settings(peer: str, x: Any, k: Any, w: Any) -> dict[str, Callable[[], Any]]:
    (samples, columns), terms = w.shape, x.shape[1]
    k = 2 * math.pi * k

    def reduction(parts: int, scheme: str, backend: str = "auto") -> Callable[[], Any]:
        """The formula is built once. Dividing the samples over a batch axis gives more blocks."""
        formula = "Concat(Cos(x|k) * re - Sin(x|k) * im, Cos(x|k) * im + Sin(x|k) * re)"
        variables = [f"x=Vi({terms})", f"k=Vj({terms})", f"re=Vj({columns})", f"im=Vj({columns})"]
        routine = Genred(formula, variables, axis=1, sum_scheme=scheme)
        batch = (parts,) if parts > 1 else ()
        points = x[None] if batch else x, k.view(*batch, -1, terms)

        def call() -> Any:
            halves = (
                a.to(x.dtype).contiguous().view(*batch, -1, columns) for a in (w.real, w.imag)
            )
            sums = routine(*points, *halves, backend=backend)
            sums = sums.sum(0) if batch else sums
            return torch.complex(sums[:, :columns], sums[:, columns:])

        return call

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
        f"direct_sum parts={parts}": reduction(parts, "direct_sum"),
        "direct_sum": reduction(1, "direct_sum"),
        "block_sum": reduction(1, "block_sum"),
        "interleaved": reduce_interleaved,
    }
    if columns <= MAX_2D_COLUMNS:
        calls["block_sum GPU_2D"] = reduction(1, "block_sum", "GPU_2D")
    return calls
