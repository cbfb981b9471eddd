"""POLYTRIG_REQUIRE turns a skipped test into a failed one, in both test suites."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parents[1]


def run_without_gpu(command, required, folder):
    env = {**os.environ, "CUDA_VISIBLE_DEVICES": "", "POLYTRIG_REQUIRE": required}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


@pytest.mark.parametrize(("required", "status"), [("nvrtc,nvdisasm", 0), ("gpu", 1)])
def test_googletest_fails_without_a_required_gpu(program_path, tmp_path, required, status):
    command = [program_path.parent / "tests" / "polytrig_tests", "--gtest_filter=GpuRuntime.*"]
    done = run_without_gpu(command, required, tmp_path)
    assert done.returncode == status, done.stdout
    assert "no GPU" in done.stdout


def test_pytest_fails_only_for_what_is_required(tmp_path):
    (tmp_path / "test_skips.py").write_text(
        "import pytest\n"
        "def test_card(): pytest.skip('this needs a GPU, which NVRTC is not')\n"
        "def test_data(): pytest.skip('a file is absent')\n"
        "def test_compiler(): pytest.skip('NVRTC was not found')\n"
    )
    command = [sys.executable, "-m", "pytest", "-q", "-p", "conftest", tmp_path]
    done = run_without_gpu([*command, "-p", "no:cacheprovider"], "nvrtc,nvdisasm", TESTS)
    assert "1 failed, 2 skipped" in done.stdout
    assert "POLYTRIG_REQUIRE lists nvrtc" in done.stdout
