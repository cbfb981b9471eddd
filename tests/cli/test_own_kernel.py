"""Bring your own kernel. Whatever can be told without a GPU is tested without one."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
NO_GPU = {"CUDA_VISIBLE_DEVICES": "-1"}

SOURCE = """\
#include <cmath>
#include <cstdio>
#include "gain.cuh"
__constant__ float offset;
namespace {
template <class T>
__global__ void wave(const float* x, T* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = y[i] * kGain + ::sinf(x[i] + offset) * SCALE;
}
}
int main() { wave<<<1, 1>>>(nullptr, (float*)nullptr, 0); std::printf("%f", sinf(1)); }
"""
CONFIG = """\
workload = "kernel"
method = ["original", "poly:5"]
rounds = 3
[kernel]
file = "my wave.cu"
name = "wave"
template = "double"
include = "en-têtes $(touch hit)"
define = ["SCALE=fmaxf(1, 2)", 'NOTE="`touch hit`"']
grid = 1
block = 1024
arguments = [{ file = "x.npy" }, { size = 1000, value = 1 }, 1000]
globals = { name = "offset", type = "f32", value = 0.5 }
"""

needs_nvcc = pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not on PATH")


@pytest.fixture
def project(tmp_path):
    """Writes a project in a folder with an awkward name, and returns its config's path."""
    folder = tmp_path / 'l\'onde; "1"'
    (folder / "en-têtes $(touch hit)").mkdir(parents=True)
    (folder / "en-têtes $(touch hit)" / "gain.cuh").write_text("constexpr float kGain = 3;")
    np.save(folder / "x.npy", np.linspace(-3, 7, 1000))

    def write(source=SOURCE, config=CONFIG):
        (folder / "my wave.cu").write_bytes(source.encode())
        (folder / "wave.toml").write_text(config)
        return folder / "wave.toml"

    return write


@needs_nvcc
def test_a_whole_program_compiles_and_then_needs_a_gpu(polytrig, project, tmp_path):
    config = project("\ufeff" + SOURCE.replace("\n", "\r\n"))
    message = polytrig.refusal("run", config, env=NO_GPU)
    assert "wave<double> compiles and its arguments match. Running it needs a GPU" in message
    assert not list(tmp_path.rglob("hit"))


@needs_nvcc
@pytest.mark.parametrize("config", sorted(EXAMPLES.glob("*/*.toml")), ids=lambda path: path.stem)
def test_the_examples_compile_and_match_their_configs(polytrig, config):
    assert "compiles and its arguments match" in polytrig.refusal("run", config, env=NO_GPU)


@needs_nvcc
def test_a_misspelt_kernel_is_one_complaint(polytrig, project):
    message = polytrig.refusal("run", project(config=CONFIG.replace('"wave"', '"weave"')))
    assert message.count("error") == 1
    assert "the config's kernel name" in message


@needs_nvcc
def test_a_compile_error_shows_the_users_own_line(polytrig, project):
    config = project(SOURCE.replace("* kGain", "* kGian"))
    message = polytrig.refusal("run", config)
    assert f'{config.parent}/my wave.cu(9): error: identifier "kGian" is undefined' in message


@needs_nvcc
def test_arguments_are_held_against_the_signature(polytrig, project):
    message = polytrig.refusal("run", project(config=CONFIG.replace(", 1000]", "]")))
    assert "gives 2 arguments, but wave<double> takes 3: (float const*, double*, int)" in message


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("grid", "gird", "wave.toml:10: unknown key 'gird'; the nearest is 'grid'"),
        ("block = 1024", "block = [64, 32]", "2048 threads; the limit is 1024"),
        ("value = 1 ", "value = 1, uniform = [0, 1] ", "give only one of"),
        ("size = 1000", "size = [1e6, 1e6]", "the limit for an array is 2 GiB"),
        ("fmaxf(1, 2)", "2\\n#error", "it must be one line"),
        ('"poly:5"', '"poly:4"', "wave.toml:2: method: a sine's degree must be odd"),
        ('type = "f32", ', "", "a global needs its type"),
    ],
)
def test_a_fault_in_the_config_is_named(polytrig, project, old, new, message):
    config = project(config=CONFIG.replace(old, new))
    assert message in polytrig.refusal("run", config, "--dry-run")


@pytest.mark.usefixtures("gpu")
class TestOnGpu:
    def test_angles_are_found_and_errors_match_the_header(self, polytrig, project):
        config = project(config=CONFIG.replace('"poly:5"]', '"poly:5", "poly:11"]'))
        original, coarse, fine = polytrig.json("run", config, "-o", "out")["records"]
        assert (original["details"]["angle_lo"], original["details"]["angle_hi"]) == (-2.5, 7.5)
        # The kernel works in place, so these are small only if each launch starts afresh.
        assert original["errors"]["max_abs"] < 1e-6
        assert fine["errors"]["max_abs"] < 1e-5 < coarse["errors"]["max_abs"]

        header = polytrig.folder / "out" / coarse["header"]
        bound = polytrig.json("verify", header, "--no-compare")["max_abs_error"]
        assert bound / 4 < coarse["errors"]["max_abs"] <= 2 * bound + 1e-6

    def test_a_change_in_an_included_file_or_in_the_data_is_seen(self, polytrig, project):
        config = project(config=CONFIG.replace(', "poly:5"', ""))

        def measured():
            return polytrig.json("run", config, "-o", "out")["measured"]

        assert measured() == 1
        np.save(config.parent / "x.npy", np.linspace(-3, 7, 1000).astype(">f4"))
        assert measured() == 0
        next(config.parent.rglob("gain.cuh")).write_text("constexpr float kGain = 4;")
        assert measured() == 1

    def test_the_sweep_goes_on_after_a_kernel_faults(self, polytrig, project):
        trap = (
            "  if (i < n && fabsf(sinf(x[i]) - (float)sin((double)x[i])) > 1e-3f) __trap();\n}\n}"
        )
        config = project(
            SOURCE.replace("}\n}", trap), CONFIG.replace('"poly:5"', '"poly:3", "poly:11"')
        )
        records = polytrig.json("run", config, status=1)["records"]
        assert [record["status"] for record in records] == ["ok", "failed", "ok"]

    def test_a_kernel_without_such_calls_skips_their_substitutes(self, polytrig, project):
        report = polytrig.json("run", project(SOURCE.replace("::sinf", "__sinf")))
        assert [record["status"] for record in report["records"]] == ["ok", "skipped"]
        assert [call["call"] for call in report["records"][0]["details"]["calls"]] == ["__sinf"]

    def test_the_recommended_header_compiles_with_the_unedited_file(self, polytrig, tmp_path):
        folder = shutil.copytree(EXAMPLES / "hologram", tmp_path / "hologram")
        config = folder / "hologram.toml"
        config.write_text('method = "poly:7"\n' + config.read_text())
        assert "poly:7 is" in polytrig.json("run", config, "-o", "out")["conclusion"]
        command = ["nvcc", "-c", "-include", tmp_path / "out" / "recommended.cuh", "-Iinclude"]
        subprocess.run([*command, "hologram.cu"], cwd=folder, check=True)
