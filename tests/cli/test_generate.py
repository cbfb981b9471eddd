"""`polytrig generate`: budgets, choices and refusals. Narrow ranges keep the sweeps short."""

import re

import numpy as np
import pytest
from generated import generate


@pytest.fixture
def header(program_path, tmp_path):
    return lambda command, file="f.h": generate(program_path, tmp_path / file, *command.split())


def assert_report_is_true(made, exact):
    """The reported errors are reached, and never passed."""
    x = made.inputs()
    absolute, ulp = made.errors(made.compiled()(x), exact(x))
    assert absolute == pytest.approx(made.report["max_abs_error"], rel=1e-5)
    assert ulp == pytest.approx(made.report["max_ulp_error"], rel=1e-5)
    assert made.report["exhaustive"]


@pytest.mark.parametrize(
    ("command", "most_operations"),
    [
        ("sincos --max-error 1e-4 --range 1:100", 12),
        ("sin --max-error 3e-4 --range -100:-1", 8),
        ("sin --max-ulp 2 --range 1:1e4", 12),
        ("cos --max-ulp 2 --range 0.1:1000", 14),
        ("sincos --max-ulp 1 --range 10:1000", 36),
        ("sin --max-ulp 0.51 --range 1:10", 45),
        ("sincos --max-ulp 1 --range 30:720 --unit degrees", 22),
        ("cos --max-error 1e-6 --range 1:4 --unit turns", 9),
        ("sin --max-ulp 2 --range 3:3.3", 5),
        ("sin --max-ulp 1 --range 1e-20:1e-19", 0),
        ("cos --max-error 1e-5 --range 1e8:1e9", 36),
        ("sin --max-ulp 1 --range 1e30:1e31 --unit degrees", 65),
    ],
)
def test_a_budget_is_kept_cheaply(header, command, most_operations):
    made = header(command)
    _, option, budget = command.split()[:3]
    assert made.report["max_ulp_error" if "ulp" in option else "max_abs_error"] <= float(budget)
    assert made.report["operations"] <= most_operations
    assert "polytrig_belowf(x" not in made.path.read_text()
    assert_report_is_true(made, made.exact)


@pytest.mark.parametrize(
    ("expression", "function", "options"),
    [
        ("log(x)", np.log, "--max-ulp 2 --range 0.75:1.5"),
        ("x^3-2", lambda x: x**3 - 2, "--max-ulp 3 --range 1:2"),
        ("log(1+x)", np.log1p, "--max-ulp 1 --range 1e-31:1e-30"),
        ("abs(x-0.5)+1", lambda x: abs(x - 0.5) + 1, "--max-error 0.02 --range 0.25:1"),
        ("sqrt(x)", np.sqrt, "--max-error 1e-2 --range 1e6:4e6"),
    ],
)
def test_an_expression_works_on_its_range(header, expression, function, options):
    made = header(f"{expression} {options}")
    _, budget = options.split()[:2]
    assert made.report["max_ulp_error" if "ulp" in options else "max_abs_error"] <= float(budget)
    assert_report_is_true(made, lambda x: function(x.astype(np.longdouble))[None])


@pytest.mark.parametrize("options", ["sincos --max-ulp 1", "sin --max-ulp 3 --unit degrees"])
def test_doubles_are_sampled_and_right_for_every_input(header, options):
    made = header(f"{options} --type f64")
    assert not made.report["exhaustive"]
    assert re.search(r"Check: +sampled", made.path.read_text())
    # The double that is nearest to a multiple of pi/2.
    x = np.append(made.inputs(), 6381956970095103 * 2.0**797)
    for flags in (["gcc"], ["gcc", "-ffast-math"], ["clang", "-funsafe-math-optimizations"]):
        function = made.compiled(*flags)
        assert made.errors(function(x), made.exact(x))[1] <= float(options.split()[2])
        assert np.isnan(function([np.inf, -np.inf, np.nan])).all()


def test_halves_are_all_checked(header):
    made = header("sincos --max-ulp 2 --type f16x2")
    assert made.report["max_ulp_error"] <= 2
    assert (made.report["exhaustive"], made.report["inputs"]) == (True, 2**16 - 2**11)
    assert "CUDA only: it uses __half2" in made.path.read_text()


def test_a_degree_gives_the_minimax_error(header):
    report = header("sincos --degree 7 --range 4:8 --unit turns").report
    assert report["max_abs_error"] == pytest.approx(2.50e-4, rel=0.01)
    assert report["method"] == "degree 7/8, full period"


@pytest.mark.parametrize(("mode", "other"), [("ru", "rd"), ("rz", "ru")])
def test_directed_rounding_is_verified(header, polytrig, mode, other):
    made = header(f"cos --max-ulp 1.5 --range 0.125:0.25 --rounding {mode}")
    text = made.path.read_text()
    assert f"__fmaf_{mode}(" in text
    assert "CUDA only" in text
    made.path.write_text(text.replace(f"__fmaf_{mode}(", f"__fmaf_{other}("))
    assert "checksum" in polytrig("verify", made.path, status=1).stderr


def test_properties_are_reported_or_demanded(header):
    command = "sincos --max-error 1e-2 --range -4:4 --type f16x2"
    loose = header(command)
    assert False in loose.report["properties"].values()
    assert "Does not hold:" in loose.path.read_text()
    strict = header(command + " --guarantee")
    assert list(strict.report["properties"].values()) == [True] * 3
    assert strict.report["max_abs_error"] <= 1e-2


def test_runners_up_trade_operations_for_error(header):
    report = header("sin --max-error 1e-4 --range 50:100").report
    cheaper = [r for r in report["runners_up"] if r["operations"] < report["operations"]]
    dearer = [r for r in report["runners_up"] if r["operations"] == report["operations"] + 1]
    assert min(r["sampled_error"] for r in cheaper) > 1e-4
    assert dearer[0]["sampled_error"] < report["max_abs_error"] / 10


@pytest.mark.parametrize("budget", ["--max-error 1e-9", "--max-ulp 0.25"])
def test_an_impossible_budget_names_one_that_works(polytrig, tmp_path, budget):
    command = ("generate", "sin", "--range", "1:2", "-o", "f.h")
    (tmp_path / "f.h").write_text("kept")
    message = polytrig(*command, *budget.split(), status=1).stderr
    assert (tmp_path / "f.h").read_text() == "kept"
    option, best = re.search(r"the best that can is (\S+) (\S+)", message).groups()
    assert float(best) <= (0.51 if "ulp" in option else 3.1e-8)
    polytrig(*command, option, best)


def test_the_intrinsic_is_recommended_only_where_it_serves(header):
    assert "__sinf" in header("sin --max-error 1e-4 --range 50:100").report["advice"]
    assert "advice" not in header("sin --max-error 1e-5 --range 50:100").report
    assert "advice" not in header("sin --max-error 1e-2 --range 0.5:1").report


def test_a_range_past_the_reach_of_floats_gets_advice(header):
    assert "leave out --range" in header("sin --max-error 1e-3 --range 9e7:1e8").report["advice"]


def test_the_sine_may_be_spelt_as_for_fit(header):
    assert "period" in header("sin(x) --max-error 1e-4 --range 50:100").report["method"]


def test_the_same_command_gives_the_same_bytes(polytrig, tmp_path):
    command = ("generate", "sincos", "--max-ulp", "1.6", "--range", "4:20")
    polytrig(*command, "-o", "a.h", env={"OMP_NUM_THREADS": "1"})
    polytrig(*command, "-o", "b.h", "--device", "cpu", env={"OMP_NUM_THREADS": "3"})
    text = (tmp_path / "a.h").read_text()
    assert text == (tmp_path / "b.h").read_text()
    assert "polytrig " + " ".join(command) + "\n" in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("sin", "exactly one of"),
        ("sin --degree 5 --max-ulp 2", "exactly one of"),
        ("sin --degree 4", "must be odd"),
        ("sin --degree 99", "from 0 to 24"),
        ("sin --max-error 0", "positive"),
        ("sin --max-error -1", "positive"),
        ("sin --max-ulp 2 --unit grads", "choose from radians"),
        ("sin --max-ulp 2 --range 0:1e39", "largest f32"),
        ("sin --max-ulp 2 --range 1e-10:1e-9 --type f16x2", "fewer than two"),
        ("sin --max-ulp 2 --type f16x2 --rounding rz", "only rounds to nearest"),
        ("sin --max-error 1e-3 --range 1:1000 --reduction none", "cannot serve"),
        ("sin --max-ulp 2 --name 1st", "not an identifier"),
        ("sin --max-ulp 2 --name f(){}", "not an identifier"),
        ("sin --max-ulp 2 --name float", "already has a meaning"),
        ("sin --max-ulp 2 --name sinf", "already has a meaning"),
        ("sin --max-ulp 2 --name float3", "already has a meaning"),
        ("sin --max-ulp 2 --range -inf:inf", "leave --range out"),
        ("sin --max-ulp 2 --mix", "--mix needs"),
        ("exp(x) --max-ulp 2", "needs --range"),
        ("exp(x) --max-ulp 2 --range 0:1 --unit turns", "not for an expression"),
        ("exp(x) --max-ulp 2 --range 1:100", "overflows"),
        ("log(x) --max-ulp 2 --range 0:1", "x = 0"),
        ("1/(x-1.3) --max-error 1e-3 --range 1:2", "x = 1.3"),
    ],
)
def test_bad_requests_are_refused(polytrig, tmp_path, arguments, cause):
    assert cause in polytrig.refusal("generate", *arguments.split(), "-o", "f.h")
    assert not (tmp_path / "f.h").exists()


def test_the_cuda_target_needs_a_gpu(polytrig):
    arguments = ("generate", "sin", "--max-error", "1e-3", "--target", "cuda", "-o", "f.h")
    assert "needs a GPU" in polytrig.refusal(*arguments, env={"CUDA_VISIBLE_DEVICES": ""})
