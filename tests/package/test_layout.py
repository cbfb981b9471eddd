"""scripts/check_layout.py accepts this tree, and refuses includes that run against the layout."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def check(folder):
    command = [sys.executable, ROOT / "scripts" / "check_layout.py"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_this_tree_keeps_the_layout():
    done = check(ROOT)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("file", "included"),
    [
        ("remez/exchange/a.cpp", '"kernels/program/emit.hpp"'),
        ("fourier_sum/skeletons/a.cuh", "<apps/mriq/input.hpp>"),
        ("runtime/a.hpp", '"../kernels/embedded.hpp"'),
        ("cli/a.cpp", '"compat/kernels.hpp"'),
        ("include/polytrig/a.hpp", '"support/text.hpp"'),
        ("include/polytrig/a.hpp", "<fmt/format.h>"),
    ],
)
def test_a_wrong_include_is_named(tmp_path, file, included):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f'#include "polytrig/error.hpp"\n#include {included}\n')
    done = check(tmp_path)
    assert (done.returncode, done.stderr) == (1, f"{file}:2: may not include {included[1:-1]}\n")
