"""Every place that takes a request's options takes those of its table."""

import re
import subprocess
from pathlib import Path

import pytest

COMPLETION = Path(__file__).resolve().parents[2] / "cli" / "completion.bash"
MRIQ = 'workload = "mriq"\ninput = "radial,samples=8,voxels=8"\nmethod = "sinf"\nbaseline = []\n'


@pytest.fixture
def run_config(polytrig, tmp_path):
    def run(text, *arguments):
        (tmp_path / "c.toml").write_text(f'device = "cpu"\nrounds = 1\n{text}')
        return polytrig.json("run", "c.toml", *arguments)

    return run


def test_cmake_has_a_keyword_for_each_option_of_generate(polytrig, program_path):
    shown = dict(re.findall(r"^  --(\S+) ?(\S*)", polytrig("generate", "--help").stdout, re.M))
    del shown["json"], shown["device"]
    script = (program_path.parent / "package" / "polytrigGenerate.cmake").read_text()
    switches = re.search(r"set\(switches (.*)\)", script)[1]
    settings, lists = re.search(r'"HEADER;DEVICE;(.*)" "(.*)"', script).groups()
    for name, value in shown.items():
        keywords = lists if value.endswith("...") else settings if value else switches
        assert name.upper().replace("-", "_") in keywords.split(";")
    assert len(shown) >= 13


def test_guarantee_and_max_abs_error_are_axes_of_calls(run_config):
    loose, guaranteed = run_config(
        'workload = "calls"\nfunction = "cos"\nrange = "0:1e-44"\nbaseline = []\nchains = 1\n'
        "unroll = 1\nmax_abs_error = 0.01\nguarantee = [false, true]"
    )["records"]
    assert (loose["parameters"]["guarantee"], guaranteed["parameters"]["guarantee"]) == (0, 1)
    assert guaranteed["details"]["name"] == "poly:0.01"
    assert guaranteed["errors"]["max_abs"] <= 0.01


def test_an_inner_list_gives_a_repeated_option_all_its_values(run_config):
    one, both = run_config(
        'workload = "solver"\nfunction = "exp(x)"\nrange = "0:1"\ndegree = 2\n'
        'fix = ["0=1", ["0=1", "1=1"]]'
    )["records"]
    assert (one["parameters"]["fix"], both["parameters"]["fix"]) == ("0=1", "0=1;1=1")
    assert both["errors"]["max_abs"] > 1.2 * one["errors"]["max_abs"]


@pytest.mark.parametrize("key", ["max_rel_l2", "max_error"])
def test_both_keys_set_the_budget_of_mriq(run_config, key):
    (record,) = run_config(f'{MRIQ}{key} = "2^-10"')["records"]
    assert record["errors"]["max_rel_l2"] == 2**-10


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{MRIQ}max_rel_l2 = 1\nmax_error = 1", "c.toml:6: max_error: max_error is set twice"),
        (f'{MRIQ}check = "none"', "c.toml:5: check: a sweep checks every point"),
        ('workload = "calls"\nmax_error = 1\nmax_abs_error = 1', "set twice"),
        ('workload = "solver"\ndegree = 3\nfix = "1"', "POWER=VALUE"),
    ],
)
def test_a_config_is_checked_before_it_runs(polytrig, tmp_path, text, message):
    (tmp_path / "c.toml").write_text(text)
    assert message in polytrig.refusal("run", "c.toml", "--dry-run")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["gen"], ["generate"]),
        (["--h"], ["--help"]),
        (["generate", "sin", "--max-u"], ["--max-ulp"]),
        (["generate", "sin", "--unit", ""], ["radians", "turns", "half-turns", "degrees"]),
        (["generate", "--type", "=", "f6"], ["f64"]),
        (["generate", "--mix", "--out"], ["--output"]),
        (["generate", "-o", ""], []),
        (["fit", "x", "--method", "t"], ["taylor"]),
        (["mriq", "--device", "c"], ["cpu", "cuda"]),
        (["sfu", "sm"], ["smallest"]),
        (["sfu", "predict", "--val"], ["--validate"]),
        (["nonsense", "x", "--max"], []),
    ],
)
def test_bash_completes_commands_options_and_choices(program_path, words, expected):
    script = (
        'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))\n'
        '_polytrig "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"'
    )
    command = ["bash", "-c", script, "bash", COMPLETION, program_path, *words]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (done.stdout.split(), done.stderr) == (expected, "")
