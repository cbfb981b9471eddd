"""`polytrig sfu`."""

import json
import math
import subprocess
from pathlib import Path

import pytest

MACHINES = Path(__file__).resolve().parents[2] / "kernels/model/machines"
SMALL = "scattered,samples=128,voxels=64"
WRONG_NUMBERS = ["7", None, True, [], {}, -1, 1e10]


@pytest.fixture
def machine():
    return json.loads((MACHINES / "gtx480.json").read_text())


@pytest.fixture
def complaint(polytrig, tmp_path):
    """What `sfu predict` says of a machine file."""

    def refusal(content):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / "m.json").write_text(text)
        message = polytrig.refusal("sfu", "predict", "--machine", "m.json")
        assert message.startswith("polytrig: machine 'm.json': ")
        assert "exception" not in message
        return message

    return refusal


@pytest.fixture(scope="module")
def machine_code(program_path):
    """Skips the test where NVRTC or nvdisasm is missing."""
    done = subprocess.run([program_path, "sfu", "require"], capture_output=True, text=True)
    if "NVRTC was not found" in done.stderr or "nvdisasm" in done.stderr:
        pytest.skip(done.stderr.strip())


def test_a_unit_of_constants_is_off_by_half_a_segment(polytrig):
    design = ("--segments", 16, "--degree", 0, "--coefficient-bits", 20, "--datapath-bits", 16)
    unit = polytrig.json("sfu", "unit", *design, "--device", "cpu", "-i", SMALL)
    assert (unit["unit"], unit["how"]) == ("16/0/20/16", "modelled")
    assert unit["max_abs_error"] == pytest.approx(math.sin(math.pi / 32) / 2, rel=0.01)
    assert unit["table_bits"] == 16 * sum(unit["stored_widths"])
    assert not unit["mriq"][0]["passes_tolerance"]
    assert "FAIL" in polytrig("sfu", *design, "--device", "cpu", "-i", SMALL).stdout


def test_the_smallest_units_meet_the_budget(polytrig):
    found = polytrig.json("sfu", "smallest", "-i", SMALL, "--max-rel-l2", 0.1, "--device", "cpu")
    assert found["units"]
    assert all(0 < unit["mriq"][0]["rel_l2_error"] <= 0.1 for unit in found["units"])


@pytest.mark.usefixtures("machine_code")
def test_the_sfu_bounds_its_own_method(polytrig, machine, tmp_path):
    machine["pipes"]["sfu"]["busy_clocks"] = 20
    (tmp_path / "m.json").write_text(json.dumps(machine))
    result = polytrig.json("sfu", "predict", "--machine", "m.json", "--method", "__sinf")
    modelled = result["per_pair"][0]["modelled"]
    assert modelled["limit"] == "sfu"
    # A sine and a cosine for each of a warp's 32 pairs, on 15 multiprocessors at 700 MHz.
    assert modelled["time_ps"] == pytest.approx(1e12 * 2 * 20 / (32 * 15 * 700e6))
    assert "has none" in polytrig.refusal(
        "sfu", "predict", "--machine", "m.json", "--method", "mix:7"
    )


@pytest.mark.usefixtures("machine_code")
def test_require_solves_for_the_unit(polytrig):
    result = polytrig.json("sfu", "require", "--speed-up", 2)
    assert result["needed"]["busy_clocks"] == pytest.approx(result["today"]["busy_clocks"] / 2)
    hopeless = polytrig("sfu", "require", "--speed-up", 100)
    assert "out of reach" in hopeless.stdout
    assert "GPGPU-Sim contradicts this model" in hopeless.stderr


@pytest.mark.usefixtures("machine_code")
def test_validation_runs_what_fits(polytrig, stub_gpu):
    env = stub_gpu(75, nvrtc=None, watts=0)
    done = polytrig("sfu", "predict", "--validate", "--json", env=env)
    measured = [row["method"] for row in json.loads(done.stdout)["per_pair"] if "measured" in row]
    assert measured == ["sinf", "sincospif", "__sinf", "poly:7", "poly:11", "mix:7"]
    assert done.stderr.count("Left out") == 4
    assert "energy is not measured" in done.stderr
    named = ("sfu", "predict", "--validate", "--method", "sinf", "--method", "table16")
    assert "sm_80 or newer" in polytrig.refusal(*named, env=env)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["guess"], "unknown subcommand 'guess'"),
        (["unit", "--segments", 12], "power of two"),
        (["require", "--speed-up", 0], "positive"),
        (["predict", "--machine", "volta"], "neither a file nor"),
        (["predict", "--validate"], "needs a GPU"),
        (["calibrate", "-o", "m.json"], "needs a GPU"),
    ],
)
def test_refusals(polytrig, arguments, cause):
    assert cause in polytrig.refusal("sfu", *arguments, env={"CUDA_VISIBLE_DEVICES": ""})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "it is empty"),
        ('{"format": 1,', "ends before"),
        ('{"format": 1,\n  name: "x"}', "line 2, column 4"),
        ("format = 1", "not valid JSON at line 1"),
        ('{"format": 1e999}', "too large"),
        ("[1]", "format 1"),
        pytest.param(
            '{"format": 1, "name": ' + "[" * 30000 + "]" * 30000 + ', "a": 1, "b": 2}',
            "nests too deeply",
            id="deep",
        ),
    ],
)
def test_a_machine_file_that_is_no_machine(complaint, text, cause):
    assert cause in complaint(text)


def test_each_wrong_field_of_a_machine_is_named(complaint, machine):
    for key in machine.keys() - {"format", "pipes"}:
        for value in [7, None] if isinstance(machine[key], str) else WRONG_NUMBERS:
            assert f"'{key}' must be" in complaint(machine | {key: value})
        assert f"'{key}' is missing" in complaint({k: machine[k] for k in machine.keys() - {key}})
    assert "'schedulers' must be a whole number" in complaint(machine | {"schedulers": 2.5})
    assert "'clock_mhz' must be above 0" in complaint(machine | {"clock_mhz": 0})


def test_each_wrong_pipe_of_a_machine_is_named(complaint, machine):
    sfu = machine["pipes"]["sfu"]
    for value in (3, "sfu", [sfu]):
        assert "'pipes' must be an object" in complaint(machine | {"pipes": value})
        assert "'pipes.sfu' must be an object" in complaint(machine | {"pipes": {"sfu": value}})
    for key in sfu:
        pipes = {"sfu": sfu | {key: "7"}}
        assert f"'pipes.sfu.{key}' must be a number" in complaint(machine | {"pipes": pipes})
    assert "no pipe 'mufu'; the pipes are fma" in complaint(machine | {"pipes": {"mufu": sfu}})
