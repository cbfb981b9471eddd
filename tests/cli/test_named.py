"""Named functions, `--exact`, `--bound` and expressions, on ranges that are quick to sweep."""

import math
import re

import numpy as np
import pytest
from generated import WARNINGS, generate, run_tool


@pytest.fixture
def header(program_path, tmp_path):
    return lambda command: generate(program_path, tmp_path / "f.h", *command.split())


def results_of(made, x):
    return made.compiled("gcc", "-std=c99", *WARNINGS)(x)[0]


@pytest.mark.parametrize(
    ("command", "function", "most_operations"),
    [
        ("log2 --range 1:2 --max-ulp 2", np.log2, 10),
        ("tan --range 50:100 --max-ulp 2000", np.tan, 21),
        (
            "acos --range 0.5:1 --unit degrees --max-error 1e-3",
            lambda x: np.degrees(np.arccos(x)),
            16,
        ),
        ("erf --range 2:6 --max-ulp 2", np.vectorize(math.erf), 20),
        ("1/(1+25*x^2)^0.3 --range 1:16 --max-ulp 16", lambda x: (1 + 25 * x**2) ** -0.3, 35),
    ],
)
def test_the_stated_error_is_the_true_one(header, command, function, most_operations):
    made = header(command)
    x = made.inputs()
    absolute, ulp = made.errors(results_of(made, x), function(x.astype(np.longdouble)))
    assert absolute == pytest.approx(made.report["max_abs_error"], rel=1e-5)
    assert ulp == pytest.approx(made.report["max_ulp_error"], rel=1e-5)
    assert (ulp if "ulp" in command else absolute) <= float(command.split()[-1])
    assert made.report["operations"] <= most_operations


@pytest.mark.parametrize(
    ("expression", "ends", "function"),
    [
        ("log(1+exp(x))", "-200:20", lambda x: np.log1p(np.exp(x))),
        ("sinh(x)", "-20:20", np.sinh),
        ("x^1.1", "0:1e-275", lambda x: x ** (np.longdouble(11) / 10)),
    ],
)
def test_a_relative_budget_is_proved_near_zero_and_in_a_tail(header, expression, ends, function):
    made = header(f"{expression} --type f64 --range {ends} --max-rel-error 1e-3")
    x = made.inputs()
    exact = function(x.astype(np.longdouble))
    errors = np.abs(results_of(made, x) - exact) / np.maximum(np.abs(exact), np.finfo(float).tiny)
    assert made.report["check"] == "proved"
    assert errors.max() <= made.report["proved_error"] <= 1e-3


def test_a_softplus_of_doubles_is_proved_where_its_exponential_would_overflow(header):
    made = header("log(1+exp(x)) --type f64 --range -20:720 --max-error 1e-12")
    x = made.inputs()
    absolute, _ = made.errors(results_of(made, x), np.logaddexp(0, x.astype(np.longdouble)))
    assert absolute <= made.report["proved_error"] <= 1e-12


def test_calls_takes_an_exact_pair(polytrig):
    shape = ("--range", "1:1.1", "--chains", 2, "--unroll", 1, "--device", "cpu", "--only")
    assert "atan2" in polytrig("calls", "atan2,exact=1,1.05,max-error=1e-3", *shape).stdout
    assert "outside the range" in polytrig.refusal("calls", "atan2,max-ulp=9,exact=1,3", *shape)


def test_a_range_may_hold_special_values(header, polytrig):
    made = header("exp --range 64:128 --max-rel-error 1e-4")
    assert list(np.isinf(results_of(made, [88.72283, 88.72284, 128]))) == [False, True, True]
    assert "expf is at least as fast" in made.report["advice"]
    opening = "float fast_exp(float x) {"
    made.path.write_text(
        made.path.read_text().replace(opening, f"{opening} if (x == 99.25f) x = 1;")
    )
    assert "at x = 99.25 is 2.7" in polytrig("verify", made.path, status=1).stderr


def test_a_logarithm_of_doubles_is_proved(header, polytrig):
    made = header("log --type f64 --range 0.001:10 --max-error 1e-9")
    x = made.inputs()
    absolute, _ = made.errors(results_of(made, x), np.log(x.astype(np.longdouble)))
    assert made.report["check"] == "proved"
    assert 0.98 * made.report["proved_error"] < absolute <= made.report["proved_error"] <= 1e-9
    assert polytrig.json("verify", made.path, "--no-compare")["check"] == "proved"


def test_every_half_has_a_logarithm(header):
    report = header("log --type f16x2 --max-ulp 1").report
    assert (report["check"], report["range"], report["monotonic"]) == ("exhaustive", None, True)


def test_one_sweep_bounds_atan2_at_every_pair(header, polytrig, tmp_path):
    made = header("atan2 --range 1:2 --max-ulp 2.5")
    (tmp_path / "pairs.c").write_text(
        '#include <stdio.h>\n#include <stdlib.h>\n#include "f.h"\nint main(void) {\n'
        "  double worst = 0;\n"
        "  for (int i = 0; i < 4000000; ++i) {\n"
        "    const float y = 1 + drand48(), x = 1 + drand48();\n"
        "    worst = fmax(worst, fabs(fast_atan2(y, x) - atan2(y, x)));\n"
        '  }\n  printf("%.17g", worst);\n}\n'
    )
    run_tool("gcc", "-O2", "-march=native", "pairs.c", "-lm", "-o", "pairs", cwd=tmp_path)
    seen = float(run_tool(str(tmp_path / "pairs")))
    assert 0.8 * made.report["max_abs_error"] < seen <= made.report["max_abs_error"]
    assert polytrig.json("verify", made.path)["library"]["atan2f"]["max_ulp_error"] < 3
    for mode in ("throughput", "memory"):
        shape = ("--chains", 2, "--unroll", 1, "--mode", mode, "--device", "cpu")
        assert "atan2f" in polytrig("calls", made.path, *shape).stdout

    opening = "float fast_atan2(float y, float x) {"
    made.path.write_text(made.path.read_text().replace(opening, f"{opening} if (x == 1.2f) y = 0;"))
    assert "signs, order and ratio" in polytrig("verify", made.path, status=1).stderr


def test_results_are_exact_and_bounded_where_asked(header, polytrig):
    made = header("sqrt(x)*exp(-x) --range 0.25:1 --max-error 1e-2 --exact 1/3 --bound 0:0.425")
    third = np.float32(1 / 3)
    assert results_of(made, [third])[0] == np.float32(math.sqrt(third) * math.exp(-third))
    assert results_of(made, made.inputs()).max() <= 0.425
    assert made.report["monotonic"] is False
    text = made.path.read_text()
    for key, value, cause in [
        ("Exact at", "0.75", "the result at x = 0.75 is"),
        ("Bound", "0 to 0.4", "passes the bound"),
        ("Monotonic", "yes", "not monotonic"),
    ]:
        made.path.write_text(re.sub(rf"({key}: +).*", rf"\g<1>{value}", text))
        assert cause in polytrig("verify", made.path, status=1).stderr


def test_a_tanh_never_passes_one(header):
    made = header("tanh(x) --range 1:4 --max-error 1e-2")
    assert made.report["bound"] == [-1, 1]
    assert results_of(made, made.inputs()).max() <= 1


@pytest.mark.parametrize(
    ("options", "real", "pairs"),
    [
        ("--range 1:1.5", np.float32, [[1, 1.25], [1.5, 1], [1.1, 1.4]]),
        ("--range -1.5:-1 --bound -3:3", np.float32, [[-1, -1.25], [-1, -1]]),
        ("--type f64", np.float64, [[-1, -3], [3, 4], [2, -1], [0, -1]]),
    ],
)
def test_atan2_is_exact_at_the_pairs_asked_for(header, polytrig, options, real, pairs):
    pairs = np.array(pairs, dtype=real).tolist()
    made = header(
        f"atan2 --max-error 1e-2 {options}" + "".join(f" --exact {y},{x}" for y, x in pairs)
    )
    prints = "".join(f'printf("%a ", fast_atan2({y}, {x}));' for y, x in pairs)
    (made.path.parent / "at.c").write_text(
        f'#include <stdio.h>\n#include "f.h"\nint main(void) {{ {prints} }}\n'
    )
    run_tool("gcc", "at.c", "-lm", "-o", "at", cwd=made.path.parent)
    results = [float.fromhex(word) for word in run_tool(str(made.path.parent / "at")).split()]
    assert results == [real(np.arctan2(np.longdouble(y), np.longdouble(x))) for y, x in pairs]
    assert polytrig.json("verify", made.path, "--no-compare")["exact"] == pairs

    text, (y, x) = made.path.read_text(), pairs[0]
    for line, status, cause in [(f"({1.125 * y}, {x})", 1, "the result at y ="), (y, 2, "damaged")]:
        made.path.write_text(re.sub(r"(Exact at: +).*", rf"\g<1>{line}", text))
        assert cause in polytrig("verify", made.path, "--no-compare", status=status).stderr


@pytest.mark.parametrize(("function", "end"), [("x*log(x)", 0), ("(1-x)*log(1-x)", 1)])
def test_a_limit_at_an_end_is_proved(header, function, end):
    made = header(f"{function} --type f64 --range 0:1 --max-error 1e-4 --exact {end}")
    assert made.report["check"] == "proved"
    u = np.array([2.0**-53 if end else 5e-324, *np.arange(1, 1024) / 1024])
    assert (
        np.abs(results_of(made, abs(end - u)) - u * np.log(u)).max() <= made.report["proved_error"]
    )
    assert results_of(made, [end])[0] == 0


def test_a_bound_overrides_special_values(header, polytrig):
    made = header("exp --range 88:90 --max-rel-error 0.1 --bound 0:3.2e38")
    assert results_of(made, [88.7, 89, 90]) == pytest.approx([3.2e38] * 3, rel=1e-7)
    polytrig("verify", made.path, "--no-compare")


def test_atan2_takes_a_bound(header, polytrig):
    made = header("atan2 --type f64 --max-error 1e-2 --bound -3.14:3.14")
    (made.path.parent / "ends.c").write_text(
        '#include <stdio.h>\n#include "f.h"\n'
        'int main(void) { printf("%g %g", fast_atan2(0, -1), fast_atan2(-1e-9, -1)); }\n'
    )
    run_tool("gcc", "ends.c", "-lm", "-o", "ends", cwd=made.path.parent)
    assert run_tool(str(made.path.parent / "ends")) == "3.14 -3.14"
    made.path.write_text(re.sub(r"(Bound: +).*", r"\g<1>-3 to 3.14", made.path.read_text()))
    assert "passes the bound" in polytrig("verify", made.path, "--no-compare", status=1).stderr


@pytest.mark.parametrize(("ends", "monotonic"), [("1.5:1.501", True), ("1.57:1.571", False)])
def test_a_tangent_is_monotonic_between_its_poles(header, ends, monotonic):
    assert header(f"tan --range {ends} --max-ulp 1").report["monotonic"] is monotonic


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("exp --range 16:20 --max-rel-error 1e-5", "__expf is at least as fast"),
        # NVIDIA's 2 ULP are from the correctly rounded result, so 2.5 from the true value.
        ("exp2 --range 100:127 --max-ulp 2", "which does not promise the budget"),
        ("exp2 --range 100:127 --max-ulp 2.5", "which keeps the budget"),
        ("exp(x)*x --range 16:32 --max-rel-error 3e-7", "as written is probably faster"),
    ],
)
def test_something_faster_is_named(header, command, advice):
    assert advice in header(command).report["advice"]


def test_a_rational_follows_a_root_to_zero(polytrig):
    fit = polytrig.json("fit", "x**0.5", "--range", "0:1", "--degree", 7, "--denominator-degree", 6)
    assert 6.5e-5 < fit["max_error"] < 7.5e-5


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("exp --range 1:2 --max-error 1 --exact 2 --bound 0:7", "outside the bound"),
        ("atan2 --max-error 1e-3 --bound -3:3", "the true value at the ratio t ="),
        ("atan2 --max-error 1 --exact -1,-1 --bound -2:2", "(-1, -1) asks for -2.35"),
        ("atan2 --max-error 1 --exact 1,3 --exact 0.3,0.9", "their ratios round to the same"),
        ("x-sin(x) --range -50:50 --max-ulp 2", "on a sample, the closest form errs by"),
        ("tanh --max-error 1e-9 --device cpu", "on a sample, the closest form errs by 2.9"),
        ("x^2.2 --range 1e-100:1e-90 --max-ulp 2 --type f64", "magnify their roundings"),
        ("gamma(x) --range 0.01:30 --max-ulp 1", "gamma has no form"),
        ("x*sigmoid(x) --range -6e4:6e4 --max-error 1e-4 --type f16x2", "0.00781 apart"),
        ("exp --range 40:41 --max-error 1", "give a relative budget"),
        ("gamma(x)+sqrt(x-1)*gamma(x) --range 1:1.01 --max-error 1e-9", "are 1.19e-07 apart"),
        ("exp --range 1:2 --max-error 1e-3 --bound 0:5", "the true value at x ="),
    ],
)
def test_a_refusal_names_the_obstacle(polytrig, command, cause):
    assert cause in polytrig("generate", *command.split(), "-o", "f.h", status=1).stderr


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("log --range -2:-1", "no finite values"),
        ("tan --unit turns", "--unit is for"),
        ("atan2 --exact 1", "as Y,X"),
        ("atan --exact 1,2", "one input"),
        ("atan2 --range 1:2 --exact 1,3", "outside the range"),
        ("atan2 --type f16x2", "two arguments"),
        ("atan2 --bound 0:pi", "must be symmetric"),
        ("asin --exact 2", "outside the range"),
        ("erf --bound 1:0", "reversed"),
        ("erf --bound 1", "LO:HI"),
    ],
)
def test_bad_requests_are_refused(polytrig, command, cause):
    assert cause in polytrig.refusal("generate", *command.split(), "--max-ulp", 2, "-o", "f.h")
