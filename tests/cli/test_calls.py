"""`polytrig calls` and `polytrig inspect`."""

import re
import shutil
import subprocess

import pytest

ONE_SHAPE = ("--chains", 8, "--unroll", 1, "--device", "cpu")


@pytest.fixture(scope="module")
def header_text(program_path, tmp_path_factory):
    path = tmp_path_factory.mktemp("calls") / "sine.h"
    request = ["generate", "sin", "--max-error", "1e-3", "--range", "1:3", "-o", path]
    subprocess.run([program_path, *request], check=True, capture_output=True)
    return path.read_text()


@pytest.fixture
def header(header_text, tmp_path):
    (tmp_path / "fast sin.h").write_text(header_text)
    return tmp_path / "fast sin.h"


@pytest.fixture
def inspect(polytrig):
    """Runs `polytrig inspect --json`, or skips the test where NVRTC is missing."""
    probe = subprocess.run([polytrig.path, "inspect", "identity"], capture_output=True, text=True)
    if "NVRTC was not found" in probe.stderr:
        pytest.skip("NVRTC was not found")
    return lambda *arguments: polytrig.json("inspect", *arguments)


def test_a_header_is_timed_against_the_library_on_its_own_domain(polytrig, header):
    report = polytrig.json("calls", header.name, *ONE_SHAPE)
    assert report["device"] == "cpu"
    assert report["range"] == [1, 3]
    library, ours = report["results"]
    assert (library["function"], ours["baseline"]) == ("sinf", "sinf")
    assert ours["speedup"] == pytest.approx(library["ns_per_call"] / ours["ns_per_call"])
    assert library["max_abs_error"] < 1e-7 < ours["max_abs_error"] <= 1e-3


@pytest.mark.parametrize(
    ("function", "baseline"),
    [
        ("ln(x)", "logf"),
        ("exp( x )", "expf"),
        ("(E^(X))", "expf"),
        ("2.0^x", "exp2f"),
        ("Sin(x)", "sinf"),
    ],
)
def test_a_baseline_is_found_by_meaning(polytrig, function, baseline):
    report = polytrig.json("calls", f"{function},degree=3", "--range", "1:1.1", *ONE_SHAPE)
    assert report["results"][-1]["baseline"] == baseline


def test_a_function_without_a_baseline_gets_no_speed(polytrig):
    command = ("calls", "x*exp(x),degree=3", "--range", "1:1.1", *ONE_SHAPE)
    (ours,) = polytrig.json(*command)["results"]
    assert (ours["baseline"], ours["speedup"]) == (None, None)
    assert "no library baseline" in polytrig(*command).stdout


def test_a_config_finds_its_baseline_by_meaning(polytrig, tmp_path):
    (tmp_path / "c.toml").write_text(
        'workload = "calls"\ndevice = "cpu"\nrange = "1:1.1"\nmode = "latency"\nrounds = 3\n'
        'unroll = 1\nfunction = "sin(x)"\nmethod = "poly"\nmax_error = 1e-4'
    )
    (record,) = polytrig.json("run", "c.toml")["records"]
    assert list(record["baselines"]) == ["sinf"]


def test_a_request_takes_the_range_of_the_command(polytrig):
    table = polytrig("calls", "sincos,Degree=5", "--range", "1:pi", "--only", *ONE_SHAPE).stdout
    assert "one core of the CPU" in table
    assert "sincos,Degree=5" in table
    assert "sincosf" not in table


def test_a_header_that_breaks_its_contract_gets_no_time(polytrig, header):
    header.write_text(header.read_text().replace("0.001 absolute", "1e-7 absolute"))
    done = polytrig("calls", header, "--only", *ONE_SHAPE, status=1)
    assert "promises 1e-07" in done.stderr
    assert not done.stdout


def test_calls_refuses_what_it_cannot_measure(polytrig, header):
    assert "leaves the domain" in polytrig.refusal("calls", header, "--only", "--range", "0:3")
    assert "without --mix" in polytrig.refusal("calls", f"{header},mix=yes")
    assert "GPU" in polytrig.refusal("calls", "__sinf", "--only", "--device", "cpu")
    assert "mode" in polytrig.refusal("calls", "--mode", "fastest")


def test_a_call_costs_the_operations_of_its_contract(inspect, header):
    sass = inspect(header, "--arch", "sm_90", "--chains", 8, "--unroll", 4)["sass"]
    if sass is None:
        pytest.skip("nvdisasm was not found")
    operations = int(re.search(r"Operations: +(\d+)", header.read_text())[1])
    # The loop adds a step and half a sum to each call, and its own few instructions.
    assert 1.5 <= sass["instructions_per_call"] - operations < 2
    assert "sfu" not in sass["loops"][0]["body"]["by_pipe"]


@pytest.mark.parametrize("subject", [["h2sin", "--chains", 1], ["mriq", "--method", "mix:7"]])
def test_nvcc_builds_the_standalone_file_as_its_first_line_says(polytrig, inspect, subject):
    report = inspect(*subject, "--arch", 86, "-o", "new/folder")
    assert 0 < report["occupancy"]["warps"] <= report["occupancy"]["max_warps"] == 48
    folder = polytrig.folder / "new" / "folder"
    assert f".entry {report['kernel']}" in (folder / "kernel.ptx").read_text()
    if not shutil.which("nvcc"):
        pytest.skip("nvcc was not found")
    command = (folder / "kernel.cu").read_text().splitlines()[0].split()[1:]
    subprocess.run(command, cwd=folder, check=True)
    assert report["kernel"].encode() in (folder / "kernel.cubin").read_bytes()


def test_inspect_overwrites_only_its_own_kernel_file(polytrig, inspect):
    for _ in range(2):
        inspect("identity", "-o", ".")
    source = polytrig.folder / "kernel.cu"
    source.write_text("// Mine.")
    assert "inspect did not write it" in polytrig.refusal("inspect", "identity", "-o", ".")
    assert source.read_text() == "// Mine."


def test_inspect_refuses_options_that_do_not_apply(polytrig):
    assert "needs a header" in polytrig.refusal("inspect")
    assert "--arch" in polytrig.refusal("inspect", "sinf", "--arch", "hopper")
    assert "--method" in polytrig.refusal("inspect", "sinf", "--method", "poly:7")
    assert "--chains" in polytrig.refusal("inspect", "mriq", "--chains", 2)
