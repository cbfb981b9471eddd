"""Headers of doubles: no input passes the error that they state, under any compiler's flags."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from generated import WARNINGS, generate, run_tool, tool

# Release a31099e wrote this. It states 84.6 ULP under a budget of 90, and errs by 93.5.
UNDERSTATED = Path(__file__).with_name("understated_exp.h")

EXPRESSIONS = {"exp(x)": np.exp, "log(x)": np.log, "atan(x)": np.arctan}


@pytest.fixture(scope="module")
def make(program_path, tmp_path_factory):
    def make_header(command):
        return generate(program_path, tmp_path_factory.mktemp("doubles") / "f.h", *command.split())

    return make_header


def dense_inputs(made):
    """All over the domain, and at every distance from where the errors are said to peak."""
    generator = np.random.default_rng(2)
    parts = [made.inputs()]
    for key in ("max_abs_error", "max_ulp_error", "sampled_abs_error", "sampled_ulp_error"):
        distance = 2 ** generator.uniform(-40, -6, 200_000) * generator.choice([-1, 1], 200_000)
        with np.errstate(over="ignore"):
            parts.append(made.report[f"{key}_input"] * (1 + distance))
    x = np.concatenate(parts)
    return np.clip(x[np.isfinite(x)], *(made.report["range"] or (-np.inf, np.inf)))


@pytest.mark.parametrize(
    "command",
    [
        "exp(x) --range -3:3 --max-ulp 125",
        "log(x) --range 0.75:1.5 --max-ulp 4",
        "atan(x) --range -0.5:0.5 --max-error 1e-16",
        "sin --range -100:100 --max-error 1e-9",
        "sincos --range -100:100 --max-ulp 2",
        "cos --unit turns --max-ulp 1.5",
    ],
)
def test_a_dense_search_stays_within_the_stated_error(make, command):
    made = make(f"{command} --type f64")
    report = made.report
    x = dense_inputs(made)
    function = EXPRESSIONS.get(report["function"])
    exact = function(x.astype(np.longdouble)) if function else made.exact(x)
    absolute, ulp = made.errors(made.compiled("gcc", "-march=native")(x), exact)
    assert report["error_kind"] == "bound"
    assert absolute <= report["max_abs_error"] < 2 * absolute
    assert ulp <= report["max_ulp_error"]
    *_, option, budget = command.split()
    assert report["max_ulp_error" if option == "--max-ulp" else "max_abs_error"] <= float(budget)


@pytest.mark.parametrize(
    ("command", "most_operations"),
    [
        ("sin --range -100:100 --max-error 1e-9", 11),
        ("cos --range -1e6:1e6 --max-rel-error 1e-12", 18),
        ("sin(x)/x --range -1:2 --max-rel-error 1e-10", 7),
    ],
)
def test_a_budget_on_a_range_is_proved_and_proved_again(polytrig, make, command, most_operations):
    made = make(f"{command} --type f64")
    stated = made.report["max_rel_error" if "rel" in command else "max_abs_error"]
    assert made.report["operations"] <= most_operations
    assert (made.report["check"], made.report["proved_error"]) == ("proved", stated)
    assert stated <= float(command.split()[-1])
    again = polytrig.json("verify", made.path, "--no-compare")
    assert (again["check"], again["proved_error"]) == ("proved", pytest.approx(stated, rel=0.01))


def test_verify_refuses_what_it_cannot_prove(polytrig, make):
    made = make("sin --range -100:100 --max-error 1e-9 --type f64")
    text = made.path.read_text()
    opening = "double fast_sin(double x) {"
    for edited, cause in [
        (text.replace(opening, f"{opening} if (x == 1.2345) return 0;"), "no longer a list"),
        (re.sub(r"(Proved: +)\S+", r"\g<1>1e-13", text), "cannot be proved"),
    ]:
        made.path.write_text(edited)
        assert cause in polytrig("verify", made.path, status=1).stderr


def test_a_fallback_is_sampled_and_its_fast_path_proved(make):
    made = make("sin --max-error 1e-9 --type f64")
    assert made.report["check"] == "sampled"
    assert "proved_error" not in made.report
    assert made.report["fast_path_proved_error"] <= 1e-9
    assert re.search(r"Proved: .* where \|x\| < ", made.path.read_text())


def test_a_budget_that_one_polynomial_keeps_only_on_a_sample_gets_a_reduction(make):
    report = make("exp(x) --range -3:3 --max-ulp 90 --type f64").report
    assert "octaves" in report["method"]
    assert report["proved_error"] <= 90


def test_verify_holds_a_header_to_its_bound(polytrig, make):
    made = make("exp(x) --range -1:1 --max-ulp 4 --type f64")
    found = polytrig.json("verify", made.path)
    assert made.report["sampled_ulp_error"] <= found["max_ulp_error"]
    assert found["max_ulp_error"] <= made.report["max_ulp_error"]
    made.path.write_text(re.sub(r"(Worst ULP: +)\S+", r"\g<1>0.6", made.path.read_text()))
    assert "above the stated 0.6" in polytrig("verify", made.path, status=1).stderr


def test_verify_finds_the_input_that_a_sample_missed(polytrig, tmp_path):
    assert "above the budget of 90" in polytrig("verify", UNDERSTATED, status=1).stderr
    # The figure that it states is a sample's, so with a budget that it keeps it passes.
    (tmp_path / "f.h").write_text(UNDERSTATED.read_text().replace(" 90 ULP", " 120 ULP"))
    assert polytrig.json("verify", "f.h")["max_ulp_error"] > 90


@pytest.mark.parametrize(
    "command", ["sincos --max-ulp 1 --type f64", "sin --max-ulp 2 --range 1e30:2e30"]
)
def test_no_flag_changes_a_double(make, command):
    made = make(command)
    x = np.append(made.inputs(5_000), 1000)
    x = x[np.abs(x) > 1e-30]
    expected = made.compiled("gcc", "-O0")(x)
    for build in [
        ("gcc", "-fsingle-precision-constant"),
        (
            "gcc",
            "-march=native",
            "-ffp-contract=fast",
            "-fno-signed-zeros",
            "-fexcess-precision=fast",
        ),
        ("gcc", "-march=native", "-Ofast", "-fsingle-precision-constant"),
        ("clang", "-march=native", "-ffp-contract=fast", "-fno-signed-zeros"),
        ("clang", "-march=native", "-Ofast", "-cl-single-precision-constant"),
    ]:
        assert np.array_equal(made.compiled(*build)(x), expected), build


def test_coefficients_refuse_to_be_rounded_to_floats(polytrig, tmp_path):
    polytrig("fit", "exp(x)", "--range", "0:1", "--degree", 9, "--format", "f64", "-o", "c.h")
    (tmp_path / "user.c").write_text('#include "c.h"\n')
    command = ["-std=c99", "-fsyntax-only", tmp_path / "user.c"]
    run_tool("gcc", *WARNINGS, *command)
    done = subprocess.run(
        [tool("gcc"), "-fsingle-precision-constant", *command], capture_output=True, text=True
    )
    assert done.returncode != 0
    assert "needs_double_constants" in done.stderr
