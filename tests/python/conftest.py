"""The array libraries that the tests of FourierSum run with."""

from dataclasses import dataclass

import numpy as np
import pytest
from sums import cupy_with_device, torch_on


@pytest.fixture(autouse=True)
def _test_cache(program_path):
    """Keeps compiled kernels in the build folder, as for the program's tests."""


@dataclass
class Library:
    name: str
    module: object
    send: object  # From NumPy to this library.
    fetch: object  # And back.


def library_named(name):
    if name == "numpy":
        return Library(name, np, np.array, np.asarray)
    if name == "cupy":
        cupy = cupy_with_device()
        return Library(name, cupy, cupy.asarray, cupy.asnumpy)
    device = name.removeprefix("torch_")
    torch = torch_on(device)
    return Library(
        name,
        torch,
        lambda array: torch.from_numpy(np.array(array)).to(device),
        lambda tensor: tensor.detach().resolve_conj().cpu().numpy(),
    )


@pytest.fixture(params=["numpy", "torch_cpu", "torch_cuda", "cupy"])
def library(request):
    return library_named(request.param)


@pytest.fixture(params=["numpy", "torch_cuda"])
def device_library(request):
    """One library for each device."""
    return library_named(request.param)
