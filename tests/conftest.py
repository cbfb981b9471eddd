"""Fixtures for the tests that drive the built program."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from stub_gpu.fixture import stub_folder, stub_gpu  # noqa: F401

ROOT = Path(__file__).resolve().parents[1]


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    """Fails a test that skips for want of something that $POLYTRIG_REQUIRE lists.

    What a test wants is the first of GPU, NVRTC and nvdisasm that its reason names.
    """
    report = (yield).get_result()
    if not report.skipped or hasattr(report, "wasxfail"):
        return
    _, _, reason = report.longrepr
    wanted = re.search(r"\b(gpu|nvrtc|nvdisasm)\b", reason.lower())
    if wanted and wanted[0] in os.environ.get("POLYTRIG_REQUIRE", ""):
        report.outcome = "failed"
        report.longrepr = f"POLYTRIG_REQUIRE lists {wanted[0]}. {reason}"


class Program:
    """Runs polytrig in a test's own folder and checks its exit status."""

    def __init__(self, path, folder):
        self.path = path
        self.folder = folder

    def __call__(self, *arguments, status=0, env=None, timeout=600):
        done = subprocess.run(
            [self.path, *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
            timeout=timeout,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def refusal(self, *arguments, **options):
        """The message with which the program refuses these arguments."""
        return self(*arguments, status=2, **options).stderr


@pytest.fixture(scope="module")
def program_path():
    """$POLYTRIG_PROGRAM, or the program in build/."""
    path = Path(os.environ.get("POLYTRIG_PROGRAM", ROOT / "build" / "polytrig")).resolve()
    os.environ.setdefault("POLYTRIG_CACHE_DIR", str(path.parent / "test-cache"))
    return path


@pytest.fixture
def polytrig(program_path, tmp_path):
    return Program(program_path, tmp_path)


@pytest.fixture(scope="module")
def gpu(program_path, tmp_path_factory):
    """Skips the test where the program finds no GPU."""
    path = tmp_path_factory.mktemp("probe") / "f.h"
    probe = ["generate", "x", "--degree", "1", "--range", "1:1.1", "--device", "cuda", "-o", path]
    done = subprocess.run([program_path, *probe], capture_output=True, text=True)
    if "needs a GPU" in done.stderr:
        pytest.skip(done.stderr.strip())
    assert done.returncode == 0, done.stderr


@pytest.fixture
def shared():
    """Finds reference data kept beside the repository, or skips the test."""

    def find(relative):
        folder = Path(os.environ.get("POLYTRIG_SHARED_DIR", ROOT.parent / "shared"))
        if not (folder / relative).exists():
            pytest.skip(f"{folder / relative} is absent")
        return (folder / relative).resolve()

    return find
