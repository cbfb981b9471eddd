"""What release 0.1 wrote, and a program that was written for it, still work.

The files in release_0_1/ were made by that release, or for it. They are never edited or made again.
"""

import hashlib
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "release_0_1"
HEADERS = sorted((STORED / "headers").glob("*.h"))


@pytest.mark.parametrize("header", HEADERS, ids=lambda path: path.stem)
def test_a_header_still_keeps_its_contract(polytrig, header):
    polytrig("verify", header, "--no-compare")


@pytest.mark.parametrize("header", HEADERS, ids=lambda path: path.stem)
def test_a_header_s_command_gives_the_same_function(polytrig, header, tmp_path):
    command = re.search(r"Command: +polytrig (.*)", header.read_text()).group(1)
    polytrig(*shlex.split(command), "-o", "again.h")
    again, stored = (tmp_path / "again.h").read_text(), header.read_text()
    # An expression's contract has since gained these lines.
    again = re.sub(r"// (?:Bound|Monotonic):.*\n", "", again)
    if "POLYTRIG_F64_1" in stored:
        # Doubles have since gained guarded constants and a bound on their error.
        same = re.compile(r"// (?:Operations|Method|Checksum|Constants):.*")
        again, stored = same.findall(again), same.findall(stored)
    assert again == stored


@pytest.mark.parametrize("name", ["sine.h", "sine.csv"])
def test_fit_writes_the_same_files(polytrig, name, tmp_path):
    polytrig(*shlex.split("fit sin(x) --range 0:pi/2 --degree 7 --odd --format f32 -o"), name)
    assert (tmp_path / name).read_bytes() == (STORED / "fit" / name).read_bytes()


def test_fit_s_json_keeps_every_field(polytrig):
    now = polytrig.json(*shlex.split("fit sin(x) --range 0:pi/2 --degree 7 --odd --format f32"))
    stored = json.loads((STORED / "fit" / "sine.json").read_text())
    assert {name: now[name] for name in stored} == stored


def test_mriq_gives_the_same_bits_on_the_cpu(polytrig):
    stored = json.loads((STORED / "mriq" / "cpu.json").read_text())
    for method, expected in stored["sha256"].items():
        options = ["--device", "cpu", "--method", method, "--check", "none"]
        polytrig("mriq", "-i", stored["input"], *options, "-o", "q.out")
        output = (polytrig.folder / "q.out").read_bytes()
        assert hashlib.sha256(output).hexdigest()[:16] == expected, method


def test_mriq_runs_the_methods_that_were_spelt_for_hopper(polytrig, gpu):
    """The kernels add in another order since, so the stored bits no longer apply."""
    report = polytrig("mriq", "-i", "radial,samples=32,voxels=64", "--method", "sinf").stdout
    if not re.search("H100|H200", report):
        pytest.skip("the stored methods are for a Hopper card")
    stored = json.loads((STORED / "mriq" / "hopper.json").read_text())
    methods = [f"--method={method}" for method in stored["sha256"]]
    results = polytrig.json("mriq", "-i", stored["input"], *methods)["results"]
    assert len(results) == len(methods)
    for method, result in zip(stored["sha256"], results, strict=True):
        assert result["kernel"].split(",chunk")[0] == method.split(",chunk")[0]
        is_coarse = method.startswith(("poly16", "unit"))
        assert result["rel_l2_error"] < (2e-2 if is_coarse else 1e-3), method


def test_a_config_gives_the_same_points_and_its_results_are_kept(polytrig, tmp_path):
    folder = shutil.copytree(STORED / "experiment", tmp_path / "experiment")
    stored = list(map(json.loads, (folder / "results" / "results.jsonl").read_text().splitlines()))
    records = polytrig.json("run", folder / "sweep.toml", "-o", folder / "results")["records"]
    for field in ("parameters", "status"):
        assert [record[field] for record in records] == [record[field] for record in stored]

    kept = list(map(json.loads, (folder / "results" / "superseded.jsonl").read_text().splitlines()))
    assert all(record in kept for record in stored if record["status"] == "ok")
    compared = polytrig.json("compare", STORED / "experiment" / "results", folder / "results")
    assert len(compared["points"]) == len(stored)


def test_max_error_keeps_its_meaning_in_a_config_of_calls(polytrig):
    records = polytrig.json("run", STORED / "experiment" / "calls.toml", "-o", "out")["records"]
    assert [record["parameters"]["max_error"] for record in records] == [1e-2, 1e-4]
    assert 1e-2 >= records[0]["errors"]["max_abs"] > 1e-4 >= records[1]["errors"]["max_abs"]


def test_results_are_plotted(tmp_path):
    cli = pytest.importorskip("polytrig_plots.cli")
    assert cli.main([str(STORED / "experiment" / "results"), "-o", str(tmp_path)]) == 0
    assert list(tmp_path.glob("*.png"))


def test_a_machine_file_is_read(polytrig):
    report = polytrig.json(
        "sfu", "predict", "--method", "__sinf", "--machine", STORED / "machine.json"
    )
    assert report["machine"] == json.loads((STORED / "machine.json").read_text())["name"]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def prefix(program_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", program_path.parent, "--prefix", folder, cwd=folder)
    return folder


def test_a_program_builds_and_runs(prefix, tmp_path):
    run("cmake", "-G", "Ninja", STORED / "program", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    run("cmake", "--build", ".", cwd=tmp_path)
    run("./program", cwd=tmp_path)


def test_every_header_path_and_name_compiles(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(names CXX)\n"
        "find_package(polytrig 0.1 REQUIRED)\n"
        f'add_library(names OBJECT "{STORED / "names.cpp"}")\n'
        "target_link_libraries(names polytrig::experiments Eigen3::Eigen)\n"
    )
    run("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)


def test_every_skeleton_s_path_leads_to_a_file(prefix):
    """These are device code, which names.cpp cannot include."""
    headers = prefix / "include" / "polytrig"
    forwarders = list((headers / "compat").glob("**/skeletons/*"))
    assert len(forwarders) == 26
    for forwarder in forwarders:
        for path in re.findall(r'#include\w* "(.*)"', forwarder.read_text()):
            assert (headers / "private" / path).is_file(), forwarder
