"""`polytrig run`: what it records, and how it resumes."""

import csv
import json
import signal
import subprocess
import time

import numpy as np
import pytest

FITS = 'workload = "solver"\nbasis = "odd"\nrounds = 3\nseconds = 0.01\n'
MRIQ = 'workload = "mriq"\ndevice = "cpu"\nrounds = 3\nbaseline = "poly:11"\n'
TINY = "radial,samples=32,voxels=216"


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def counts(report):
    return [report[name] for name in ("measured", "reused", "skipped", "failed")]


@pytest.fixture
def run(polytrig, tmp_path):
    def start(text, *options, config="c.toml", **settings):
        (tmp_path / config).write_text(text)
        return polytrig.json("run", config, "-o", "out", *options, **settings)

    return start


@pytest.fixture
def results(tmp_path):
    return tmp_path / "out" / "results.jsonl"


@pytest.fixture
def slow_run(program_path, tmp_path, results):
    """A run of 40 points that has recorded some of them, and is held there."""
    (tmp_path / "c.toml").write_text(
        'workload = "solver"\nrounds = 10\ndegree = { from = 1, to = 10 }\n'
        'range = ["0:1", "0:2", "0:3", "0:4"]'
    )
    command = [program_path, "run", "c.toml", "-o", "out"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
        while not (results.exists() and b"\n" in results.read_bytes()):
            assert process.poll() is None
            time.sleep(0.002)
        process.send_signal(signal.SIGSTOP)
        yield process
        process.kill()


@pytest.mark.parametrize("baseline", ["poly:11", "unit"])
def test_a_modelled_unit_has_an_error_and_no_time(polytrig, run, baseline):
    config = f'{MRIQ}input = "{TINY}"\nmethod = ["unit:8/2/10/11", "poly:7"]'
    unit, polynomial = run(config.replace("poly:11", baseline))["records"]
    assert unit["errors"]["how"] == "modelled"
    assert not {"time_ms", "baselines"} & unit.keys()
    assert ("baselines" in polynomial) == (baseline != "unit")

    table = polytrig("run", "c.toml", "-o", "out").stdout
    assert "modelled" in table
    assert "2 reused" in table
    comparison = polytrig.json("compare", "out", "out")
    assert (comparison["not_compared"], comparison["indistinguishable"]) == (1, 1)


def test_a_measured_record_without_a_time_is_refused(polytrig, run, results):
    (record,) = run(f'{MRIQ}input = "{TINY}"\nmethod = "poly:7"')["records"]
    del record["time_ms"]
    results.write_text(json.dumps(record) + "\n")
    assert "not a record" in polytrig.refusal("compare", "out", "out")


def test_an_axis_that_bears_on_no_point_is_noted(polytrig, tmp_path):
    for method, noted in (("poly:9", True), ("poly", False)):
        (tmp_path / "c.toml").write_text(f'{MRIQ}method = "{method}"\ndegree = [3, 5]')
        assert ("'degree' has no" in polytrig("run", "c.toml", "--dry-run").stderr) == noted


def test_a_killed_run_resumes_with_nothing_lost_or_doubled(polytrig, slow_run, results):
    slow_run.kill()
    slow_run.wait()
    finished = results.read_text().rpartition("\n")[0].splitlines()
    assert 0 < len(finished) < 40
    # The kill may also have come in the middle of a line.
    results.write_text("\n".join([*finished, finished[0][:150]]))

    report = polytrig.json("run", "c.toml", "-o", "out")
    assert counts(report) == [40 - len(finished), len(finished), 0, 0]
    assert results.read_text().splitlines()[: len(finished)] == finished
    points = polytrig.json("run", "c.toml", "--dry-run")["points"]
    assert [line["parameters"] for line in lines_of(results)] == points


def test_a_second_run_leaves_a_busy_folder_alone(polytrig, slow_run, results):
    assert "another polytrig run is using" in polytrig.refusal("run", "c.toml", "-o", "out")
    slow_run.send_signal(signal.SIGCONT)
    assert slow_run.wait() == 0
    assert len(lines_of(results)) == 40


def test_an_mriq_record_has_time_errors_baseline_and_provenance(run, results, tmp_path):
    report = run(MRIQ + f'input = "{TINY}"\nmethod = "poly"\ndegree = [3, 7]\nslice = true')
    coarse, fine = lines_of(results)
    assert report["records"] == [coarse, fine]
    assert coarse["errors"]["rel_l2"] > 100 * fine["errors"]["rel_l2"] > 0
    assert (coarse["errors"]["passes_tolerance"], fine["details"]["name"]) == (False, "poly:7")

    time_ms, baseline = fine["time_ms"], fine["baselines"]["poly:11"]
    assert 0 < time_ms["q1"] <= time_ms["median"] <= time_ms["q3"]
    assert (time_ms["samples"], time_ms["how"]) == (3, "measured")
    ratio = baseline["time_ms"]["median"] / time_ms["median"]
    assert baseline["speedup"] == pytest.approx(ratio, rel=1e-3)
    assert "energy_mj" not in fine

    assert {"version", "device", "compiler", "date"} <= fine["provenance"].keys()
    assert coarse["provenance"]["input_hash"] == fine["provenance"]["input_hash"]
    assert coarse["provenance"]["source_hash"] != fine["provenance"]["source_hash"]
    assert str(tmp_path) not in results.read_text()

    magnitude, error = np.load(results.parent / coarse["slice"])
    assert magnitude.shape == (6, 6)
    assert np.argmax(magnitude) == 3 * 6 + 3  # Q peaks at the origin.
    assert 0 < error.max() <= 2 * coarse["errors"]["max_abs"]


def test_a_fit_is_recorded_with_its_curve(run):
    remez, taylor = run(FITS + 'method = ["remez", "taylor"]\noperations = 5\ncurve = true')[
        "records"
    ]
    assert (remez["details"]["degree"], remez["details"]["terms"]) == (7, 4)
    worst = remez["errors"]["max_abs"]
    assert worst == pytest.approx(2.5e-4, rel=0.01)
    assert np.abs(remez["extrema"]["error"]) == pytest.approx(worst, rel=1e-3)
    assert np.abs(remez["curve"]["error"]).max() == pytest.approx(worst, rel=1e-3)
    x = np.pi
    assert taylor["errors"]["max_abs"] == pytest.approx(-(x - x**3 / 6 + x**5 / 120 - x**7 / 5040))


def test_calls_are_recorded_for_the_same_number_of_calls(run):
    sine, exponential = run(
        'workload = "calls"\ndevice = "cpu"\nrange = "1:1.5"\nmode = "latency"\nrounds = 3\n'
        'unroll = 1\nmethod = ["poly", "expf"]\nmax_error = 1e-4'
    )["records"]
    assert 1e-8 < sine["errors"]["max_abs"] <= 1e-4
    assert (sine["details"]["calls"], list(sine["baselines"])) == (1000000, ["sinf"])
    assert exponential["reason"] == "expf computes exp(x)"


def test_a_point_that_fails_or_does_not_apply_does_not_stop_the_sweep(run):
    text = MRIQ + f'input = "{TINY}"\nmethod = ["poly", "__sinf"]\ndegree = [4, 7]'
    report = run(text, status=1)
    assert [record["status"] for record in report["records"]] == ["failed", "ok", "skipped"]
    assert "an odd number" in report["records"][0]["reason"]
    assert "needs a GPU" in report["records"][2]["reason"]
    assert counts(run(text, status=1)) == [0, 1, 1, 1]


def test_a_changed_input_or_device_is_measured_again(polytrig, run, results, tmp_path):
    (tmp_path / "mes données").mkdir()

    def save(recipe):
        polytrig("mriq", "-i", recipe, "--method", "poly:7", "--save-input", "mes données/é 1.bin")

    def rerun(**settings):
        text = MRIQ + 'input = "é 1.bin"\nmethod = "poly:7"'
        report = run(text, config="mes données/c.toml", **settings)
        assert len(lines_of(results)) == 1
        return report["measured"], report["superseded"]

    save(TINY)
    assert [rerun(), rerun()] == [(1, 0), (0, 0)]
    first = results.read_text()
    save(TINY + ",seed=2")
    assert rerun() == (1, 1)
    assert first in (results.parent / "superseded.jsonl").read_text()
    save(TINY)
    assert (rerun(), results.read_text()) == ((0, 1), first)
    assert rerun(env={"OMP_NUM_THREADS": "3"}) == (1, 1)


def test_an_edited_header_is_measured_again(polytrig, run):
    def rerun(budget):
        polytrig("generate", "sin", "--range", "1:1.5", "--max-error", budget, "-o", "f.h")
        text = 'workload = "calls"\nrange = "1:1.5"\nmode = "latency"\nrounds = 3\nunroll = 1\n'
        return run(text + 'method = "f.h"\nbaseline = []')["measured"]

    assert [rerun(1e-2), rerun(1e-2), rerun(1e-5)] == [1, 0, 1]


def test_only_what_is_new_or_lost_is_measured(run, results):
    text = MRIQ + f'input = "{TINY}"\nslice = true\nmethod = "poly"\ndegree = '
    run(text + "7")
    report = run(text + "[3, 7]")
    assert counts(report) == [1, 1, 0, 0]
    (results.parent / report["records"][0]["slice"]).unlink()
    assert counts(run(text + "[3, 7]")) == [1, 1, 0, 0]
    assert counts(run(text + "[3, 7]", "--fresh")) == [2, 0, 0, 0]


def test_results_that_a_fresh_run_set_aside_never_come_back(polytrig, run, results):
    text = FITS + "degree = "
    old = run(text + "[3, 5]")["records"]
    run(text + "3")
    run(text + "[3, 5]", "--fresh")
    results.write_text("")  # As if that run had died before its first record.

    assert counts(run(text + "[3, 5]")) == [2, 0, 0, 0]
    kept = lines_of(results.parent / "superseded.jsonl")
    assert sorted(kept, key=lambda record: record["parameters"]["degree"]) == [
        record | {"retired": True} for record in old
    ]


def test_a_point_that_is_a_baseline_shares_its_measurement(run):
    itself, other = run(MRIQ + f'input = "{TINY}"\nmethod = ["poly:11", "poly:5"]')["records"]
    assert itself["baselines"]["poly:11"] == {"time_ms": itself["time_ms"], "speedup": 1}
    assert other["baselines"]["poly:11"]["time_ms"] == itself["time_ms"] != other["time_ms"]


def test_points_that_need_a_gpu_take_one_line(polytrig, tmp_path):
    text = f'input = "{TINY}"\nmethod = ["__sinf", "poly", "mix"]\ndegree = [5, 7]'
    (tmp_path / "c.toml").write_text(MRIQ + text)
    lines = polytrig("run", "c.toml").stdout.splitlines()
    assert [line for line in lines if "mix" in line or "__sinf" in line] == [
        "3 points need a GPU, and were left out: __sinf, mix"
    ]


def test_a_missing_temporary_folder_is_named(polytrig, tmp_path):
    settings = {"TMPDIR": str(tmp_path / "absent"), "POLYTRIG_CACHE_DIR": str(tmp_path / "cache")}
    message = polytrig.refusal("mriq", "-i", TINY, "--device", "cpu", env=settings)
    assert f"cannot make a temporary folder in '{tmp_path}/absent': No such file" in message


def test_a_deeply_nested_record_is_refused(polytrig, run, results):
    line = json.dumps(run(FITS + "degree = 3")["records"][0])
    results.write_text(line.replace('"odd"', "[" * 10**5 + "]" * 10**5) + "\n")
    assert "results.jsonl:1: this is not a record" in polytrig.refusal("compare", "out", "out")


def test_an_optional_file_is_skipped_until_its_folder_is_given(polytrig, run, tmp_path):
    text = MRIQ + 'method = "poly:7"\ninput = { file = "big.bin", optional = true }'
    assert "'big.bin' is absent" in run(text)["records"][0]["reason"]
    (tmp_path / "data").mkdir()
    polytrig("mriq", "-i", TINY, "--method", "poly:7", "--save-input", "data/big.bin")
    assert counts(run(text, "--data", "data")) == [1, 0, 0, 0]
    assert counts(run(text, env={"POLYTRIG_DATA_DIR": "data"})) == [0, 1, 0, 0]


def test_a_missing_input_is_refused_before_anything_is_measured(polytrig, results, tmp_path):
    (tmp_path / "c.toml").write_text(MRIQ + f'method = "poly:7"\ninput = ["{TINY}", "gone.bin"]')
    assert "gone.bin" in polytrig.refusal("run", "c.toml", "-o", "out")
    assert not results.exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [("my notes", "results.jsonl:1: this is not a record"), ('{"format":2}\n', "format is 2")],
)
def test_a_foreign_results_file_is_left_as_it_is(polytrig, results, tmp_path, content, message):
    results.parent.mkdir()
    results.write_text(content)
    (tmp_path / "c.toml").write_text(FITS + "degree = 3")
    assert message in polytrig.refusal("run", "c.toml", "-o", "out")
    assert results.read_text() == content


def test_only_its_own_table_is_replaced(polytrig, run, results):
    run(FITS + "degree = 3")
    results.unlink()
    run(FITS + "degree = 5")
    results.unlink()
    table = results.with_suffix(".csv")
    table.write_text("dose,effect\n1,2\n")
    assert "results.csv' is not from polytrig run" in polytrig.refusal("run", "c.toml", "-o", "out")
    assert table.read_text() == "dose,effect\n1,2\n"


def test_a_single_sample_is_flagged_as_noisy(run):
    assert run('workload = "solver"\ndegree = 3\nrounds = 1')["records"][0]["flags"] == ["noisy"]


def test_the_solver_fits_rational_functions(polytrig, run):
    config = FITS + "degree = 5\ndenominator_degree = [2, 4]\ncurve = true"
    low, high = run(config)["records"]
    options = ("--range", "-pi:pi", "--odd", "--degree", 5, "--denominator-powers", "0,2,4")
    error = polytrig.json("fit", "sin(x)", *options)["max_error"]
    assert high["errors"]["max_abs"] == pytest.approx(error, rel=1e-9)
    assert max(high["curve"]["error"]) == pytest.approx(error, rel=1e-3)
    assert (low["details"]["operations"], high["details"]["operations"]) == (6, 7)


def test_text_stays_text_in_the_csv_and_in_the_folder_name(polytrig, tmp_path):
    name = '=cmd|"/../..,é"'
    (tmp_path / "c.toml").write_text(FITS + f"name = '{name}'\ndegree = [3, 5]")
    table = polytrig("run", "c.toml").stdout
    (folder,) = (tmp_path / "results").iterdir()
    with open(folder / "results.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))

    assert [row["experiment"] for row in rows] == ["'" + name] * 2
    assert rows[0]["parameters.range"] == "'-pi:pi"
    record = lines_of(folder / "results.jsonl")[1]
    assert float(rows[1]["time_ms.median"]) == record["time_ms"]["median"]
    assert f"{record['errors']['max_abs']:.2e}" in table


@pytest.mark.usefixtures("gpu")
def test_on_a_gpu_flags_reach_the_compiler_and_sensors_are_read(run, tmp_path):
    text = 'workload = "mriq"\nmethod = "sinf"\nbaseline = []\nenergy = true\nuse_fast_math = '
    fresh_cache = {"POLYTRIG_CACHE_DIR": str(tmp_path / "cache")}
    precise, fast = (run(text + flag, env=fresh_cache)["records"][0] for flag in ("false", "true"))
    assert fast["errors"]["rel_l2"] != precise["errors"]["rel_l2"]
    assert precise["registers"] > 0
    if "energy_mj" in precise:
        # Other tests share the GPU, so only the record's energy is held against its time.
        assert 5 < precise["power_w"]["median"] < 2000
        assert precise["energy_mj"]["median"] > 0
