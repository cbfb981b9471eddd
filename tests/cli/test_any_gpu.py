"""The choice of device, NVRTC and methods, on the stub driver."""

import re
import shutil
from pathlib import Path

import pytest
from stub_gpu.fixture import SHARED_KIB

SMALL = "scattered,samples=64,voxels=64"
SFU = ("mriq", "-i", SMALL, "--method", "__sinf", "--check", "none")
ONE_POINT = f'workload = "mriq"\ninput = "{SMALL}"\nmethod = "__sinf"\nbaseline = []\n'


def left_out(done):
    return re.findall(r"^Left out: method '(.*?)' needs", done.stderr, re.MULTILINE)


@pytest.fixture
def install(stub_folder, tmp_path):
    """Copies a stub NVRTC to FOLDER/lib."""

    def copy(version, folder):
        source = stub_folder / f"nvrtc{version}"
        return str(shutil.copytree(source, tmp_path / folder, dirs_exist_ok=True))

    return copy


@pytest.fixture
def run(polytrig, tmp_path):
    """The records of a config."""

    def records(text, env):
        (tmp_path / "config.toml").write_text(text)
        return polytrig.json("run", "config.toml", env=env)["records"]

    return records


@pytest.mark.parametrize("architecture", SHARED_KIB)
def test_compare_runs_what_fits_and_names_the_rest(polytrig, stub_gpu, architecture):
    done = polytrig("mriq", "-i", SMALL, "--compare", env=stub_gpu(architecture))
    unfit = {64: ["__sinf+table:1", "table16"], 99: ["__sinf+table:1"]}
    assert left_out(done) == unfit.get(SHARED_KIB[architecture], [])
    assert f"Stub sm_{architecture}" in done.stdout
    for method in ("sinf", "__sinf", "mix:7", "__sinf+table:1", "table16", "best"):
        has_row = bool(re.search(rf"^\s*{re.escape(method)} ", done.stdout, re.MULTILINE))
        assert has_row == (method not in left_out(done)), method


@pytest.mark.parametrize(
    ("architecture", "method", "reason"),
    [
        (75, "table16", "sm_80 or newer"),
        (89, "table16:0", "bytes of shared memory"),
        (100, "mix:7,phases=wgmma", "needs sm_90"),
    ],
)
def test_a_named_method_is_never_left_out(polytrig, stub_gpu, architecture, method, reason):
    request = ("mriq", "-i", SMALL, "--compare", "--method", method)
    message = polytrig.refusal(*request, env=stub_gpu(architecture))
    assert reason in message.splitlines()[-1]


@pytest.mark.parametrize("architecture", [75, 120])
def test_tune_tries_only_what_fits(polytrig, stub_gpu, architecture):
    tuned = polytrig.json("tune", "-i", SMALL, "--seconds", 1, env=stub_gpu(architecture))
    methods = [result["method"] for result in tuned["results"]]
    assert len(methods) >= 4
    assert not any("table16:0" in method or "wgmma" in method for method in methods)


def test_run_records_what_does_not_fit_as_skipped(run, stub_gpu):
    records = run(ONE_POINT.replace('"__sinf"', '["__sinf", "table16:0"]'), stub_gpu(86))
    assert [record["status"] for record in records] == ["ok", "skipped"]
    assert "shared memory" in records[1]["reason"]


@pytest.mark.parametrize(
    ("gpu_settings", "reason"),
    [
        ({"architecture": 0}, "no CUDA-capable device"),
        ({"architecture": 70}, "supports sm_75 and up"),
        ({"cuda_version": 12080}, "the driver supports only CUDA 12"),
        ({"architecture": 120, "nvrtc": 12, "cuda_version": 12020}, "does not know sm_120"),
    ],
)
def test_an_unusable_gpu_leaves_the_cpu(polytrig, stub_gpu, gpu_settings, reason):
    env = stub_gpu(**gpu_settings)
    request = ("mriq", "-i", SMALL, "--method", "sinf")
    assert re.search(f"running on the CPU, since .*{reason}", polytrig(*request, env=env).stderr)
    assert reason in polytrig.refusal(*request, "--device", "cuda", env=env)


@pytest.mark.parametrize(("driver", "expected"), [(12020, "NVRTC 12.4"), (13000, "NVRTC 13.0")])
def test_the_newest_nvrtc_that_the_driver_can_load(run, stub_gpu, install, driver, expected):
    install(12, "both")
    env = stub_gpu(cuda_version=driver) | {"CUDA_HOME": install(13, "both")}
    assert run(ONE_POINT, env)[0]["provenance"]["compiler"] == expected


def test_a_gpu_newer_than_nvrtc_runs_ptx(polytrig, run, stub_gpu):
    env = stub_gpu(120, nvrtc=12)
    done = polytrig(*SFU, env=env)
    assert "Stub sm_120" in done.stdout
    assert "the driver compiles its PTX for sm_90" in done.stderr
    assert run(ONE_POINT, env)[0]["provenance"]["compiler"] == "NVRTC 12.4, through PTX"
    for needs_machine_code in (
        ("inspect", "sinf", "--arch", 120),
        ("sfu", "predict", "--validate"),
    ):
        assert "no machine code for sm_120" in polytrig.refusal(*needs_machine_code, env=env)


@pytest.mark.parametrize(("version", "wheel"), [(12, "cuda_nvrtc"), (13, "cu13")])
@pytest.mark.parametrize("levels_up", [0, 1, 2, 5])
def test_pips_nvrtc(polytrig, stub_gpu, install, version, wheel, levels_up):
    folder = install(version, f"venv/lib/python3.12/site-packages/nvidia/{wheel}")
    env = stub_gpu() | {"CUDA_HOME": folder.rsplit("/", levels_up)[0]}
    assert "Stub sm_90" in polytrig(*SFU, env=env).stdout


def test_condas_toolkit(polytrig, stub_gpu, install, tmp_path):
    """The headers are only needed for halves."""
    prefix = install(12, "conda")
    request = ("calls", "h2sin", "--chains", 1, "--unroll", 1, "--threads", 128)
    headers = tmp_path / "conda/targets/x86_64-linux/include"
    headers.mkdir(parents=True)
    (headers / "cuda_fp16.h").touch()
    env = stub_gpu(cuda_version=12040)
    assert "Stub sm_90" in polytrig(*request, env=env | {"CUDA_HOME": prefix}).stdout
    activated = env | {"CUDA_HOME": "", "CONDA_PREFIX": prefix}
    assert "Stub sm_90" in polytrig(*SFU, env=activated).stdout


@pytest.mark.skipif(Path("/usr/include/cuda_fp16.h").exists(), reason="the system has the headers")
def test_calls_does_without_the_toolkits_headers(polytrig, stub_gpu):
    shape = ("--chains", 1, "--unroll", 1, "--threads", 128)
    done = polytrig("calls", "__sinf", *shape, env=stub_gpu())
    assert "sinpif" in done.stdout
    assert "Left out: h2sin" in done.stderr
    assert "cuda_fp16.h" in polytrig.refusal("calls", "h2sin", *shape, env=stub_gpu())


def test_energy_is_the_boards_power_times_the_kernels_time(polytrig, stub_gpu):
    result = polytrig.json(*SFU, "--energy", env=stub_gpu(watts=340))
    assert result["kernel_ms"] == pytest.approx(2 * 0.25)  # Packing and summing.
    assert result["power_w"] == pytest.approx(340, rel=0.03)
    assert result["energy_mj"] == pytest.approx(340 * 2 * 0.25, rel=0.03)


@pytest.mark.parametrize(("board", "reason"), [({"mig": 1}, "MIG"), ({"watts": 0}, "counter")])
def test_energy_that_is_not_the_kernels_is_withheld(polytrig, stub_gpu, tmp_path, board, reason):
    env = stub_gpu(**board)
    done = polytrig(*SFU, "--energy", "--json", env=env)
    assert "energy_mj" not in done.stdout
    assert reason in done.stderr
    (tmp_path / "energy.toml").write_text(ONE_POINT + "energy = true\n")
    assert reason in polytrig("run", "energy.toml", env=env).stdout
    assert reason in polytrig.refusal("sfu", "calibrate", "-o", "mine.json", env=env)


def test_clocks_are_read_without_nvmls_deprecated_names(run, stub_gpu):
    assert run(ONE_POINT, stub_gpu())[0]["provenance"]["sm_mhz"] == 1500


def test_a_fault_is_reported(polytrig, stub_gpu):
    request = ("mriq", "-i", SMALL, "--method", "__sinf,warps=12")
    done = polytrig(*request, env=stub_gpu(fault_threads=384), status=1)
    assert "illegal memory access" in done.stderr


def test_a_fresh_run_resumes_after_a_fault_and_keeps_its_new_results(polytrig, stub_gpu, tmp_path):
    (tmp_path / "c.toml").write_text(
        f'workload = "mriq"\ninput = ["{SMALL},seed=1", "{SMALL},seed=2"]\nbaseline = []\n'
        'method = "__sinf"\nwarps = [8, 12]\nrounds = 1\n'
    )
    run = ("run", "c.toml", "-o", "out")
    assert polytrig.json(*run, env=stub_gpu())["measured"] == 4

    # With --fresh passed on, each new process would meet the first fault again, for ever.
    faulty = stub_gpu(fault_threads=384)
    report = polytrig.json(*run, "--fresh", env=faulty, status=1, timeout=120)
    outcomes = [(record["parameters"]["warps"], record["status"]) for record in report["records"]]
    assert outcomes == [(8, "ok"), (12, "failed")] * 2
    assert "illegal memory access" in report["records"][1]["reason"]
    set_aside = (tmp_path / "out" / "superseded.jsonl").read_text().splitlines()
    assert len(set_aside) == 4
