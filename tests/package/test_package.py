"""polytrig as other projects get it: installed, packaged, and fetched from git."""

import ctypes
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def run(*command, cwd=None, status=0):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def build_and_run_consumer(folder, *options):
    shutil.copytree(ROOT / "examples" / "consumer", folder / "consumer")
    run("cmake", "-G", "Ninja", "-S", "consumer", "-B", "build", *options, cwd=folder)
    run("cmake", "--build", "build", "--parallel", 2, cwd=folder)
    header_error, line_error = re.findall(r"errs by (\S+)", run(folder / "build" / "consumer"))
    assert 0 < float(header_error) <= 1e-4
    assert float(line_error) == 1 / 8


def runs_mriq(program, folder):
    command = ["mriq", "-i", "radial,samples=16,voxels=64", "--method", "sinf", "--json"]
    return json.loads(run(program, *command, "--device", "cpu", cwd=folder))["passes_tolerance"]


@pytest.fixture(scope="module")
def prefix(program_path, tmp_path_factory):
    """An install that has been moved since."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", program_path.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def configure_c_project(folder, prefix, lines, status=0):
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(user C)\n"
        f"find_package(polytrig REQUIRED)\n{lines}\n"
    )
    options = ["-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}"]
    return run("cmake", *options, cwd=folder, status=status)


def test_the_example_builds_against_an_install(prefix, tmp_path):
    build_and_run_consumer(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert str(ROOT) not in (tmp_path / "build" / "build.ninja").read_text()


def test_bash_completion_is_installed(prefix):
    script = prefix / "share" / "bash-completion" / "completions" / "polytrig"
    assert "_polytrig" in run("bash", "-c", 'source "$0" && complete -p polytrig', script)


def test_the_library_works_from_a_shared_library(prefix, tmp_path):
    source = Path(__file__).with_name("plugin")
    run("cmake", "-G", "Ninja", source, f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    run("cmake", "--build", tmp_path)
    plugin = ctypes.CDLL(str(tmp_path / "libplugin.so"))
    plugin.error_of_the_best_line.restype = ctypes.c_double
    plugin.verified_error_of_a_sine.restype = ctypes.c_double
    plugin.refuses.restype = ctypes.c_bool

    assert plugin.error_of_the_best_line() == 1 / 8
    assert 0 < plugin.verified_error_of_a_sine() <= 1e-3
    assert plugin.refuses(b"1+") and not plugin.refuses(b"1+1")
    (tmp_path / "sweep.toml").write_text("workload = 'solver'\nrounds = 1\ndegree = [2, 3]")
    arguments = bytes(tmp_path / "sweep.toml"), bytes(tmp_path / "results")
    assert [plugin.points_measured(*arguments) for _ in range(2)] == [2, 0]


def test_private_headers_are_marked(prefix):
    assert "Do not include" in (prefix / "include/polytrig/private/README.md").read_text()


def test_a_version_means_that_one_or_later(prefix, tmp_path):
    configure_c_project(tmp_path, prefix, "find_package(polytrig 0.0 REQUIRED)")
    refusal = configure_c_project(tmp_path, prefix, "find_package(polytrig 99 REQUIRED)", status=1)
    assert "compatible" in refusal


def test_toml_is_fetched_where_it_is_absent(tmp_path):
    fetched = tmp_path / "fetched"
    fetched.mkdir()
    options = ["-DTOML_INCLUDE_DIR=OFF", f"-DFETCHCONTENT_SOURCE_DIR_TOMLPLUSPLUS={fetched}"]
    run("cmake", "-G", "Ninja", "-S", ROOT, "-B", tmp_path / "build", *options)
    assert f"{fetched}/include" in (tmp_path / "build" / "build.ninja").read_text()


def test_a_header_follows_its_budget_in_a_c_project(prefix, tmp_path):
    (tmp_path / "main.c").write_text(
        '#include "maths/wave.h"\nint main(void) { return fabs(wave(-2) + 4 * sin(-2)) > 1e-2; }\n'
    )
    project = (
        'polytrig_generate(wave "-x^2 * sin(x)" MAX_ERROR {} RANGE -2:-1.9 HEADER maths/wave.h)\n'
        "add_executable(main main.c)\ntarget_link_libraries(main wave)"
    )
    configure_c_project(tmp_path, prefix, project.format("1e-2"))
    run("cmake", "--build", "build", cwd=tmp_path)
    run(tmp_path / "build" / "main")
    assert "no work to do" in run("cmake", "--build", "build", cwd=tmp_path)

    configure_c_project(tmp_path, prefix, project.format("0"))
    assert "positive number" in run("cmake", "--build", "build", cwd=tmp_path, status=1)
    refusal = configure_c_project(tmp_path, prefix, project.format("1e-2 RAGE"), status=1)
    assert "unknown arguments: RAGE" in refusal


def test_the_deb_holds_a_working_program(program_path, tmp_path):
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("dpkg-shlibdeps was not found")
    if (conda := os.environ.get("CONDA_PREFIX")) and conda in run("ldd", program_path):
        pytest.skip("the program links conda's libraries, not the distribution's")
    run("cpack", "--config", program_path.parent / "CPackConfig.cmake", "-B", tmp_path)
    (deb,) = tmp_path.glob("polytrig_*.deb")
    assert "libmpfr" in run("dpkg-deb", "--field", deb, "Depends")
    assert "libflint" in run("dpkg-deb", "--field", deb, "Recommends")
    run("dpkg-deb", "--extract", deb, tmp_path / "root")
    assert list(tmp_path.glob("root/usr/**/polytrigConfig.cmake"))
    assert runs_mriq(tmp_path / "root" / "usr" / "bin" / "polytrig", tmp_path)


def test_the_example_fetches_polytrig_and_its_install_outlives_the_source(
    origin, reusing_launcher, tmp_path
):
    options = [f"-DPOLYTRIG_GIT_URL={origin.as_uri()}", "-DPOLYTRIG_INSTALL=ON"]
    build_and_run_consumer(tmp_path, *options, f"-DCMAKE_CXX_COMPILER_LAUNCHER={reusing_launcher}")

    run("cmake", "--install", "build", "--prefix", "installed", cwd=tmp_path)
    shutil.rmtree(origin)
    shutil.rmtree(tmp_path / "build")
    program = tmp_path / "installed" / "bin" / "polytrig"
    assert runs_mriq(program, tmp_path)
    # The objects that were reused come from this checkout, which is still there.
    assert bytes(ROOT) + b"/" not in program.read_bytes()
