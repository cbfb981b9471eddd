"""The device gpgpu-sim, with a stub that replays recorded output and with any real simulator."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

REPLAY = Path(__file__).resolve().parents[1] / "stub_gpu" / "replay.py"
TINY = 'workload = "mriq"\ndevice = "gpgpu-sim"\nsamples = 16\nvoxels = 512\n'
CHANGED = TINY + 'method = "__sinf"\nsfu_interval = 4\nbaseline = []\n'
OPTIONS = (
    "# -gpgpu_clock_domains 1:1:1:1\n"
    "-gpgpu_clock_domains 700.0:700.0:700.0:924.0\n"
    "-gpgpu_cache:il1 N:4:128:4,L:R:f:N:L,S:2:32,4\n"
)


@pytest.fixture
def run(polytrig, tmp_path):
    def start(text, *options, **settings):
        (tmp_path / "c.toml").write_text(text)
        if settings.get("status") == 2:
            return polytrig("run", "c.toml", "-o", "out", *options, **settings).stderr
        return polytrig.json("run", "c.toml", "-o", "out", *options, **settings)

    return start


@pytest.fixture(scope="module")
def nvrtc(program_path):
    done = subprocess.run([program_path, "inspect", "identity"], capture_output=True, text=True)
    if "NVRTC was not found" in done.stderr:
        pytest.skip(done.stderr.strip())


@pytest.fixture
def stub(nvrtc, stub_folder, tmp_path):
    """Makes the environment of a machine with the stub simulator, which may have a fault."""
    root = tmp_path / "the simulator"
    library = root / "lib" / "gcc-" / "cuda-11000" / "release" / "libcudart.so"
    library.parent.mkdir(parents=True)
    library.symlink_to(stub_folder / "simulator" / "libcudart.so.11")
    power = "-power_simulation_enabled 1\n-gpuwattch_xml_file power.xml"
    for name, options in (("SM2_GTX480", OPTIONS + power), ("SM7_QV100", OPTIONS)):
        machine = root / "configs" / "tested-cfgs" / name
        machine.mkdir(parents=True)
        (machine / "gpgpusim.config").write_text(options)
        (machine / "power.xml").write_text('<param name="SFU_ACC" value="0.51" />')

    def environment(fault=""):
        return {
            "GPGPUSIM_ROOT": str(root),
            "STUB_SIMULATOR_COMMAND": shlex.join([sys.executable, str(REPLAY), fault]),
            "STUB_SIMULATOR_LAUNCHES": str(tmp_path / "launches"),
        }

    return environment


def launches(tmp_path):
    return (tmp_path / "launches").read_text().splitlines()


def log_of(record, tmp_path):
    return (tmp_path / "out" / record["log"]).read_text()


def test_without_a_simulator_the_run_is_refused(run, tmp_path):
    assert "--simulator or GPGPUSIM_ROOT" in run(TINY, env={"GPGPUSIM_ROOT": ""}, status=2)
    assert "release/libcudart.so" in run(TINY, "--simulator", tmp_path, status=2)
    library = tmp_path / "lib" / "gcc-9" / "cuda-9010" / "release" / "libcudart.so"
    library.parent.mkdir(parents=True)
    library.write_text("GPGPU-Sim Simulator Version 3.2.2")
    assert "not from GPGPU-Sim 4" in run(TINY, "--simulator", tmp_path, status=2)
    calls = 'workload = "calls"\ndegree = 5'
    assert "only the workload mriq" in run(calls, "--device", "gpgpu-sim", status=2)
    assert not (tmp_path / "out").exists()


def test_simulations_are_records_that_resume_and_compare(run, stub, polytrig, tmp_path):
    config = TINY + (
        'method = ["sinf", "__sinf"]\n[[sweep]]\n[[sweep]]\nsfu_interval = 12\nsfu_energy = 0.5\n'
        'method = ["sinf", "unit:16/1/11/11", "unit"]'
    )
    sinf, sfu, coarse, accurate = run(config, env=stub())["records"]
    assert [sinf["cycles"], sfu["cycles"], coarse["cycles"]] == [11042, 4299, 5089]
    assert sfu["instructions"] == 101888
    assert sfu["time_ms"]["median"] == pytest.approx(4299 / 700e3)
    assert sfu["energy_mj"]["median"] == pytest.approx(35.4871 * 4299 / 700e3, rel=1e-5)
    assert {sfu[name]["how"] for name in ("time_ms", "power_w", "errors")} == {"simulated"}
    assert sfu["provenance"]["simulator"] == "GPGPU-Sim 4.0.0, build stub"
    assert coarse["baselines"]["__sinf"]["speedup"] == pytest.approx(4299 / 5089, rel=1e-3)

    # A unit's error is the model's, and its time is the simulator's.
    assert (coarse["errors"]["how"], coarse["time_ms"]["how"]) == ("modelled", "simulated")
    assert coarse["errors"]["rel_l2"] > 1e-4 > 1e-5 > accurate["errors"]["rel_l2"]
    log = log_of(coarse, tmp_path)
    for told in ("latency_sfu 12", "initiation_sfu 12", 'value="0.255"', "libcudart.so.11 =>"):
        assert told in log
    assert f"Used {coarse['registers']} registers" in log
    assert 'value="0.51"' in log_of(sfu, tmp_path)

    # Baselines and the two units share their simulations. Each had a folder, which is gone.
    assert len(launches(tmp_path)) == len(set(launches(tmp_path))) == 3
    assert not any(map(os.path.exists, launches(tmp_path)))
    assert run("time_limit_s = 99\n" + config, env=stub())["reused"] == 4
    assert len(launches(tmp_path)) == 3

    for name in ("median", "q1", "q3"):
        sfu["time_ms"][name] *= 1.1
    (tmp_path / "slower.jsonl").write_text(json.dumps(sfu) + "\n")
    comparison = polytrig.json("compare", "out", "slower.jsonl")
    assert comparison["slower"] == 1
    assert "simulated in A" in comparison["points"][1]["notes"]


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("exit", "stopped early. Its output ends: .* unknown instruction"),
        ("syntax", "cannot parse this line of PTX: sin.approx"),
        ("silent", "reported no gpu_sim_cycle"),
        ("wrong", "output is wrong: voxel 100"),
        ("unwritten", "output is wrong: voxel 0 is off by nan"),
    ],
)
def test_a_faulty_simulation_fails_only_its_point(run, stub, fault, reason):
    config = CHANGED.replace('"__sinf"', '["__sinf", "sinf"]')
    failed, sound = run(config, env=stub(fault), status=1)["records"]
    assert re.search(reason, failed["reason"])
    assert (failed["status"], sound["status"]) == ("failed", "ok")


def test_a_reduction_does_without_the_funnel_shift(run, stub):
    config = TINY + 'method = "poly:5,reduction=quarter"\nbaseline = []'
    assert run(config, env=stub())["measured"] == 1


def test_a_simulation_is_ended_at_its_time_limit_and_tried_again(run, stub):
    (record,) = run(CHANGED + "time_limit_s = 1", env=stub("hang"), status=1)["records"]
    assert "not done within 1 s" in record["reason"]
    assert run(CHANGED, env=stub())["measured"] == 1


def test_the_machine_is_an_axis(run, stub, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "gpgpusim.config").write_text(OPTIONS + "-gpgpu_clock_domains\t350:1\r\n")
    config = TINY + 'method = "__sinf"\nbaseline = []\ninstruction_cache_kib = 32\n'
    volta, mine = run(config + 'machine = ["sm7_qv100", "mine"]', env=stub())["records"]
    assert mine["time_ms"]["median"] == pytest.approx(2 * volta["time_ms"]["median"], rel=1e-5)
    assert "power_w" not in volta
    assert "il1 N:64:128:4,L:R:f:N:L,S:2:32,4" in log_of(volta, tmp_path)
    assert "SM2_GTX480, SM7_QV100" in run(config + 'machine = "H100"', env=stub(), status=2)
    assert "power of two" in run(config.replace("= 32", "= 3"), env=stub(), status=2)
    assert "at most 4096 samples" in run(config.replace("= 16", "= 5000"), env=stub(), status=2)


@pytest.mark.parametrize(
    ("axes", "reason"),
    [
        ("", "'best' cannot be simulated"),
        ('method = "table16"', "no scalar function"),
        ('method = "poly:7,tile=64"', "no tile"),
        ('method = "mix:7,schedule=resident"', "chunk or schedule"),
        ('method = "poly:7,rounding=ru"', "rounds only to nearest or toward zero"),
        ('method = "unit"\nsfu_latency = 4', "latency, 4, is below its interval, 8"),
        ('method = "unit"\nsfu_energy = 0\nmachine = "SM7_QV100"', "no power model"),
    ],
)
def test_what_cannot_be_simulated_is_skipped(run, stub, tmp_path, axes, reason):
    (record,) = run(TINY + axes, env=stub())["records"]
    assert record["status"] == "skipped"
    assert reason in record["reason"]
    assert not (tmp_path / "launches").exists()


def test_a_real_device_skips_the_simulators_axes_and_can_cut_the_voxels(run):
    config = CHANGED.replace('"__sinf"', '["unit", "sinf"]') + "max_voxels = 100\nrounds = 1"
    unit, sinf = run(config, "--device", "cpu")["records"]
    assert "'sfu_interval' needs the device gpgpu-sim" in unit["reason"]
    assert sinf["details"]["voxels"] == 100


@pytest.mark.skipif("GPGPUSIM_ROOT" not in os.environ, reason="GPGPUSIM_ROOT names no simulator")
def test_the_real_simulator_runs_a_tiny_kernel(run):
    config = CHANGED.replace("[]", '"__sinf"') + "sfu_energy = 0"
    (record,) = run(config)["records"]
    assert record["errors"]["rel_l2"] < 1e-5
    # What the stub replays. Another NVRTC may give slightly different code.
    assert record["cycles"] == pytest.approx(3714, rel=0.1)
    assert record["baselines"]["__sinf"]["speedup"] > 1.05
    assert record["baselines"]["__sinf"]["energy_ratio"] < 0.95
