"""What the tests of FourierSum share: exact sums, random problems and optional packages."""

import numpy as np
import pytest

TWO_PI = 2 * np.arccos(np.longdouble(-1))


def exact_sum(x, k, w, sign=+1, unit="turns"):
    """In float64, from phases that are formed and reduced in extended precision."""
    terms = x.shape[-1]
    turns = x.reshape(-1, terms).astype(np.longdouble) @ k.reshape(-1, terms).T.astype(
        np.longdouble
    )
    if unit == "radians":
        turns /= TWO_PI
    phasors = np.exp(sign * 2j * np.pi * (turns - np.rint(turns)).astype(np.float64))
    columns = w.shape[k.ndim - 1 :]
    flat = w.reshape(phasors.shape[1], *columns).astype(np.complex128)
    return (phasors @ flat).reshape(x.shape[:-1] + columns)


def error_of(out, x, k, w, sign=+1, unit="turns"):
    """That of the worst column, by the measure of the tolerance."""
    exact = exact_sum(x, k, w, sign, unit)
    assert out.shape == exact.shape
    voxels, samples = x.size // x.shape[-1], k.size // k.shape[-1]
    difference, exact = (out - exact).reshape(voxels, -1), exact.reshape(voxels, -1)
    weights = w.reshape(samples, -1).astype(np.complex128)
    norm = np.linalg.norm
    scale = np.maximum(norm(exact, axis=0), np.sqrt(voxels) * norm(weights, axis=0))
    return (norm(difference, axis=0) / scale).max()


def gaussian(random, *shape, dtype=np.complex64):
    return (random.standard_normal(shape) + 1j * random.standard_normal(shape)).astype(dtype)


def small_problem(voxels=(6, 7), samples=(50,), columns=(3,), dtype=np.complex64):
    random = np.random.default_rng(1)
    x, k = random.uniform(-0.5, 0.5, (*voxels, 3)), random.uniform(-20, 20, (*samples, 3))
    return x, k, gaussian(random, *samples, *columns, dtype=dtype)


def torch_on(device):
    torch = pytest.importorskip("torch", reason="PyTorch is not installed")
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("PyTorch finds no GPU")
    return torch


def cupy_with_device():
    cupy = pytest.importorskip("cupy", reason="CuPy is not installed")
    if not cupy.is_available():
        pytest.skip("CuPy finds no GPU")
    return cupy
