"""Simulates a spiral MRI scan with field imperfections, and reconstructs it with and without them.

Usage: python reconstruct.py [PICTURE.png [PIXELS]]
"""

import sys
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from polytrig import FourierSum

PICTURE = sys.argv[1] if len(sys.argv) > 1 else "reconstruction.png"
PIXELS = int(sys.argv[2]) if len(sys.argv) > 2 else 80
COILS, SHOTS, READOUT_S, ITERATIONS = 8, 4, 0.03, 15

# The object, in units of the field of view: a head with two ventricles and three spots.
u, v = np.meshgrid(*2 * [(np.arange(PIXELS) - PIXELS / 2) / PIXELS])
ELLIPSES = [(1, 0, 0, 0.36, 0.45), (-0.6, 0, 0, 0.32, 0.41), (-0.3, -0.1, 0.02, 0.06, 0.18)]
ELLIPSES += [(-0.3, 0.1, 0, 0.05, 0.14), *[(0.5, p, 0.29, 0.03, 0.03) for p in (-0.1, 0, 0.1)]]
truth = sum(a / (1 + np.hypot((u - p) / w, (v - q) / h) ** 40) for a, p, q, w, h in ELLIPSES)

# Coils on a ring around it.
offset = (u + 1j * v)[..., None] - 0.8 * np.exp(2j * np.pi * np.arange(COILS) / COILS)
coils = np.exp(1j * np.angle(offset)) / np.abs(offset)

# Interleaved spirals, in turns across the field of view.
time = np.linspace(0, READOUT_S, PIXELS**2 // SHOTS) * np.ones((SHOTS, 1))
radius = PIXELS / 2 * np.sqrt(time / READOUT_S)
spiral = radius * np.exp(2j * np.pi * (radius + np.arange(SHOTS)[:, None]) / SHOTS)

# Each term of the phase is a map over the image times a course over the readout.
off_resonance_hz = 120 * np.exp(-(u**2 + (v - 0.2) ** 2) / 0.08) - 40
TERMS = [
    (u, spiral.real),
    (v, spiral.imag),
    (off_resonance_hz, time),
    (u * v, 0.08 * spiral.real),  # Eddy currents follow the gradients.
    (u**2 - v**2, 0.05 * spiral.imag),
    (u**2 + v**2, 150 * time),  # The concomitant field's phase grows steadily.
]
x = np.stack([term[0] for term in TERMS], axis=-1)  # (PIXELS, PIXELS, 6)
k = np.stack([term[1] for term in TERMS], axis=-1)  # (SHOTS, samples, 6)

# The scanner measures data[s, c] = Σ_v coils[v, c] image[v] exp(−2πi x[v]·k[s]): the adjoint.
data = FourierSum(x, k, tolerance=1e-12).adjoint(coils * np.asarray(truth)[..., None])


def reconstruct(terms: int, tolerance: float) -> Any:
    """Least squares by conjugate gradients, with a model that knows only the first `terms`."""
    op = FourierSum(x[..., :terms], k[..., :terms], tolerance)
    dtype = np.complex64 if tolerance >= 1e-6 else np.complex128
    maps = coils.astype(dtype)

    def to_image(samples: Any) -> Any:
        return (maps.conj() * op(samples)).sum(axis=-1)

    residual = direction = to_image(data.astype(dtype))
    image = np.zeros_like(residual)
    for _ in range(ITERATIONS):
        product = to_image(op.adjoint(maps * direction[..., None]))
        energy = np.vdot(residual, residual).real
        step = energy / np.vdot(direction, product).real
        image, residual = image + step * direction, residual - step * product
        direction = residual + np.vdot(residual, residual).real / energy * direction
    return image


def distance(image: Any, other: Any) -> float:
    return float(np.linalg.norm(image - other) / np.linalg.norm(other))


precise, plain = reconstruct(len(TERMS), 1e-12), reconstruct(2, 1e-4)
print("| Terms | Tolerance | Error against the object | Against tolerance 1e-12 |")
print("|--:|--:|--:|--:|")
print(f"| 2 | 1e-04 | {distance(plain, truth):.4f} | {distance(plain, precise):.1e} |")
for tolerance in (1e-2, 1e-3, 1e-4, 1e-6, 1e-8):
    full = reconstruct(len(TERMS), tolerance)
    errors = f"{distance(full, truth):.4f} | {distance(full, precise):.1e}"
    print(f"| {len(TERMS)} | {tolerance:.0e} | {errors} |", flush=True)

figure = Figure(figsize=(9, 3.3), layout="constrained")
PANELS = {"The object": truth, "Gradients only": plain, "With all six terms": precise}
for axes, (title, shown) in zip(figure.subplots(1, 3), PANELS.items(), strict=True):
    axes.imshow(np.abs(shown), cmap="gray", vmin=0, vmax=1)
    axes.set(title=title, xticks=[], yticks=[])
figure.savefig(PICTURE, dpi=120, bbox_inches="tight")
