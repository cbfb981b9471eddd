"""libpolytrig as a C program meets it."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def library(program_path):
    return program_path.with_name("libpolytrig.so")


def test_the_example_builds_against_an_install_and_needs_no_compiler(program_path, tmp_path):
    run("cmake", "--install", program_path.parent, "--prefix", tmp_path / "prefix")
    flags = "-DCMAKE_C_FLAGS=-std=c99 -pedantic -Wall -Wextra -Werror"
    options = ["-G", "Ninja", f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix", flags]
    run("cmake", *options, ROOT / "examples" / "c_sum", cwd=tmp_path)
    run("cmake", "--build", tmp_path)
    output = run(tmp_path / "c_sum", env={**os.environ, "POLYTRIG_CXX": "/absent"})
    assert "at row 20, column 7, and its height is 2000." in output


def test_only_the_interface_is_exported(library):
    symbols = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()
    assert "polytrig_plan_create" in symbols
    assert [name for name in symbols if not name.startswith("polytrig_")] == []


def test_warm_calls_allocate_nothing_and_neither_a_fork_nor_full_memory_is_fatal(library, tmp_path):
    source = Path(__file__).with_name("c_process.c")
    links = [library, f"-Wl,-rpath,{library.parent}"]
    run(os.environ.get("CC", "cc"), f"-I{ROOT}/include", source, *links, "-o", tmp_path / "main")
    # An OpenMP runtime may allocate for its own bookkeeping, so allocations count on one thread.
    alone, lines = (
        run(tmp_path / "main", env={**os.environ, "OMP_NUM_THREADS": n}).splitlines() for n in "13"
    )
    assert alone[0] == "the first call allocates: 1; later calls: 0"
    assert lines[1] == "status of a forked child: 0"
    assert lines[2].startswith("status without memory: 2, out of memory")
