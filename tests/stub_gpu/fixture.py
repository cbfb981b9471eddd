"""A pretend GPU for the program. driver.cpp says what it does and refuses."""

import os

import pytest

# The most shared memory for one block, from the CUDA programming guide.
SHARED_KIB = {75: 64, 80: 163, 86: 99, 87: 163, 89: 99, 90: 227}
SHARED_KIB |= {100: 227, 103: 227, 110: 227, 120: 99, 121: 99}


@pytest.fixture
def stub_folder(program_path):
    return program_path.parent / "tests" / "stub_gpu"


@pytest.fixture
def stub_gpu(stub_folder, tmp_path):
    """Makes the environment of a machine with this GPU: `polytrig(..., env=stub_gpu(86))`.

    `nvrtc` is 12 or 13 for a stub that compiles nothing, or None for this machine's own. Any other
    keyword sets the STUB_GPU_ variable of its name, such as `fault_threads=384`.
    """

    def environment(architecture=90, nvrtc=13, **settings):
        shared_kib = SHARED_KIB.get(architecture, 99)
        settings = {"architecture": architecture, "shared_kib": shared_kib, **settings}
        env = {f"STUB_GPU_{name.upper()}": str(value) for name, value in settings.items()}
        folders = [str(stub_folder / "driver"), os.environ.get("LD_LIBRARY_PATH")]
        env["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, folders))
        if nvrtc:
            env["CUDA_HOME"] = str(stub_folder / f"nvrtc{nvrtc}")
            # Empty cubins must stay out of the cache that other tests use.
            env["POLYTRIG_CACHE_DIR"] = str(tmp_path / "stub-cache")
        return env

    return environment
