"""Named functions and expressions on whole formats, which a GPU sweeps in a tenth of a second."""

import numpy as np
import pytest
from generated import generate

pytestmark = pytest.mark.usefixtures("gpu")

GELU = "0.5*x*(1+tanh(sqrt(2/pi)*(x+0.044715*x^3)))"
NAMES = ["tan", "atan", "atan2", "asin", "acos", "exp", "exp2", "log", "log2", "tanh", "erf"]


@pytest.fixture
def header(program_path, tmp_path):
    return lambda command: generate(program_path, tmp_path / "f.h", *command.split())


@pytest.mark.parametrize("target", ["portable", "cuda"])
@pytest.mark.parametrize("name", NAMES)
def test_every_float_is_checked(header, name, target):
    report = header(f"{name} --max-ulp 4 --target {target}").report
    assert (report["check"], report["range"]) == ("exhaustive", None)
    assert report["max_ulp_error"] <= 4
    assert "in f64" not in report["method"]


@pytest.mark.parametrize(
    "command",
    [
        "atan2 --range -10:10 --max-error 1e-9",
        "log --range 0.001:10 --max-error 1e-9",
        "asin --range -1:1 --max-error 1e-9",
        "tan --range -10:10 --max-rel-error 1e-14",
    ],
)
def test_doubles_are_proved_from_the_sfus_seed(header, polytrig, command):
    made = header(f"{command} --type f64 --target cuda")
    assert "SFU" in made.report["method"]
    assert polytrig.json("verify", made.path, "--no-compare")["check"] == "proved"


@pytest.mark.parametrize(
    ("command", "most_operations"),
    [
        ("exp2 --max-ulp 16384", 15),
        ("atan2 --max-error 1e-5", 27),
        ("exp2 --range -126:127 --max-rel-error 9e-5", 8),
        ("atan(x) --range -100:100 --max-error 1e-4", 18),
        ("acos(x) --range -1:1 --max-error 6.8e-5", 16),
        (f"{GELU} --range -14:21 --max-error 1e-3", 12),
        ("2^x --range 0:1 --max-rel-error 8.6e-5 --exact 0", 3),
        ("0.5f*x+tanhf(x)*sigmoid(x) --range -8:8 --max-error 1e-3", 35),
        ("x^2.4 --range 0:1 --max-error 1e-4 --exact 0 --exact 1", 6),
        ("erf --max-error 1e-4 --target cuda", 6),
        ("log --max-error 1e-4 --target cuda", 5),
        ("tanh --max-error 1e-3 --target cuda", 1),
        ("atan2 --max-error 1e-4 --bound -pi:pi --target cuda", 20),
        ("atan --max-error 1e-4 --bound -pi/2:pi/2 --target cuda", 12),
        ("sigmoid(x) --range -3e38:3e38 --max-error 1e-3 --target cuda", 3),
        ("sigmoid(x) --range -80:80 --max-rel-error 1e-4", 19),
        (f"{GELU} --range -20:20 --max-error 1e-3", 10),
        (f"{GELU} --range -1e30:1e30 --max-error 1e-3", 10),
        ("sin(x)/x --range -50:50 --max-error 1e-4", 22),
        ("cbrt(x) --range -8:8 --max-error 1e-3", 35),
        ("0.5*x*(1+erf(x/sqrt(2))) --range -10:10 --max-rel-error 1e-3", 24),
        ("erfc(x) --range -5:9 --max-rel-error 1e-4 --target cuda", 14),
        ("exp(x)-1 --range -80:80 --max-rel-error 1e-5 --target cuda", 12),
        ("log(1+exp(x)) --range -80:200 --max-rel-error 1e-3", 24),
    ],
)
def test_a_request_is_served_briefly(header, command, most_operations):
    assert header(command).report["operations"] <= most_operations


def test_the_library_is_named_where_it_is_as_fast(header):
    report = header("exp(x) --max-ulp 2 --range -20:0 --target cuda").report
    assert report["operations"] <= 8 or "expf is at least as fast" in report["advice"]
    assert "in f64" not in report["method"]


@pytest.mark.parametrize(("function", "end", "least"), [("tanh(x)", 4, -1), ("sigmoid(x)", 8, 0)])
def test_a_saturating_expression_keeps_its_bounds(header, function, end, least):
    made = header(f"{function} --range -{end}:{end} --max-error 1e-2")
    assert made.report["bound"] == [least, 1]
    results = made.compiled()(np.linspace(-end, end, 100_001))
    assert least <= results.min()
    assert results.max() <= 1


def test_the_portable_target_gives_the_same_bits_on_a_cpu(header, polytrig):
    made = header("log --max-ulp 2")
    assert polytrig.json("verify", made.path, "--no-compare", "--device", "cpu")["passes"]
