"""Where the package's compiled files are, and the NVRTC that pip may have installed beside it."""

import ctypes
import functools
import importlib.util
import os
from pathlib import Path


def _package_folders(name: str) -> list[Path]:
    spec = importlib.util.find_spec(name)
    return [Path(folder) for folder in (spec and spec.submodule_search_locations) or ()]


@functools.cache
def program_path() -> Path:
    """A wheel holds the program. A checkout uses $POLYTRIG_PROGRAM, or else the one in build/."""
    for folder in _package_folders("polytrig"):
        if (folder / "native").is_dir():
            return folder / "native" / "polytrig"
    checkout = Path(__file__).resolve().parents[2]
    return Path(os.environ.get("POLYTRIG_PROGRAM", checkout / "build" / "polytrig")).resolve()


def library_path() -> Path:
    return program_path().with_name("libpolytrig.so.1")


def program_environment() -> dict[str, str]:
    """Leads the program to pip's NVRTC, whether or not this Python's environment is activated."""
    wheels = [folder for folder in _package_folders("nvidia") if _nvrtc_files(folder)]
    return {"CUDA_PATH": str(wheels[0]), **os.environ} if wheels else dict(os.environ)


@functools.cache
def load_nvrtc_from_pip() -> None:
    """Does the same for the library, whose search by name finds a copy that is already loaded."""
    for folder in _package_folders("nvidia"):
        for file in _nvrtc_files(folder):
            ctypes.CDLL(str(file))


def _nvrtc_files(wheels: Path) -> list[Path]:
    return sorted(wheels.glob("*/lib/libnvrtc.so.1[23]"))
