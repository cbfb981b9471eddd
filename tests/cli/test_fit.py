"""`polytrig fit`, with the printed coefficients checked by mpmath."""

import csv
import json
import shutil
import statistics
import subprocess

import mpmath
import numpy
import pytest

SINE = ("fit", "sin(x)", "--range", "0:pi/2")


def true_error(function, lo, hi, result):
    """The largest error of the printed coefficients: a grid, then a zoom on its highest point."""

    def polynomial(prefix):
        coefficients = map(mpmath.mpf, result.get(prefix + "coefficients", [1]))
        terms = list(zip(result.get(prefix + "powers", [0]), coefficients, strict=True))
        return lambda x: sum(c * x**power for power, c in terms)

    numerator, denominator = polynomial(""), polynomial("denominator_")

    def error(x):
        difference = numerator(x) / denominator(x) - function(x)
        return abs(difference / function(x) if result["error_kind"] == "relative" else difference)

    points = [(lo + hi + (hi - lo) * mpmath.cospi(mpmath.mpf(i) / 400)) / 2 for i in range(401)]
    peaks = sorted(points, key=error)[-12:]
    for step in (mpmath.ldexp(hi - lo, -bits) for bits in range(8, 30)):
        peaks = [max((max(lo, x - step), x, min(hi, x + step)), key=error) for x in peaks]
    return float(max(map(error, peaks)))


@pytest.mark.parametrize(
    ("text", "function", "lo", "hi", "options"),
    [
        ("exp(x)", mpmath.exp, -1, 1, "--degree 30"),
        ("exp(x)", mpmath.exp, 1, 1 + 2**-20, "--degree 6 --relative"),
        ("atan(x)", mpmath.atan, -0.5, 2, "--degree 11 --odd"),
        ("gamma(x)", mpmath.gamma, 1, 2, "--degree 5 --relative --format f16"),
        ("erfc(x)", mpmath.erfc, -1, 2, "--powers 0,1,3,4,7"),
        ("log(x)", mpmath.log, 1, 2, "--degree 10 --format f32"),
        ("cos(x)", mpmath.cos, 0, 1, "--degree 16 --even --fix 0=1 --format f64"),
        ("sqrt(x)", mpmath.sqrt, 0, 4, "--degree 9 --method chebyshev"),
        ("exp(x)", mpmath.exp, -1, 1, "--degree 7 --denominator-degree 7"),
        ("erf(x)", mpmath.erf, 0.5, 4, "--degree 7 --odd --denominator-degree 6 --format f32"),
        ("gamma(x)", mpmath.gamma, 0.5, 3, "--degree 3 --denominator-powers 1,2,4 --relative"),
    ],
)
def test_the_error_is_that_of_the_printed_digits(polytrig, text, function, lo, hi, options):
    ends = f"{float(lo).hex()}:{float(hi).hex()}"
    result = polytrig.json("fit", text, "--range", ends, *options.split(), "--prove")
    with mpmath.workprec(400):
        error = true_error(function, mpmath.mpf(lo), mpmath.mpf(hi), result)
    assert error == pytest.approx(result["max_error"], rel=1e-9, abs=0)
    assert error <= result["proved_error"] <= error * (1 + 1e-6)
    assert result["lower_bound"] <= result["upper_bound"] <= result["max_error"]


@pytest.fixture
def sollya():
    return shutil.which("sollya") or pytest.skip("needs Sollya")


@pytest.fixture
def oracle(shared):
    with shared("minimax/oracle.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def fit_row(polytrig, row, *options):
    relative = ["--relative"] if row["error_kind"] == "relative" else []
    problem = ["--range", f"{row['lo']}:{row['hi']}", "--powers", row["powers"].replace(" ", ",")]
    return polytrig.json("fit", row["function"], *problem, *relative, *options)


def check_optimum_and_proof(result, row):
    optimum = float(row["minimax_error"])
    for key in ("max_error", "lower_bound"):
        assert result[key] / optimum == pytest.approx(1, abs=1e-10), row
    assert result["max_error"] < result["proved_error"] <= optimum * (1 + 1e-6), row


def test_reaches_and_proves_every_known_optimum(polytrig, oracle):
    for row in oracle:
        check_optimum_and_proof(fit_row(polytrig, row, "--prove"), row)


@pytest.fixture
def rational_oracle(shared):
    with shared("minimax/rational.csv").open(newline="") as file:
        return [row | {"powers": row["numerator_powers"]} for row in csv.DictReader(file)]


def test_reaches_and_proves_every_known_rational_optimum(polytrig, rational_oracle):
    for row in rational_oracle:
        denominator = row["denominator_powers"].replace(" ", ",")
        result = fit_row(polytrig, row, "--denominator-powers", denominator, "--prove")
        check_optimum_and_proof(result, row)


@pytest.mark.parametrize(("name", "dtype"), [("f32", numpy.float32), ("f16", numpy.float16)])
def test_matches_or_beats_fpminimax(polytrig, oracle, name, dtype):
    ratios = []
    for row in oracle:
        if not row[f"fpminimax_{name}_error"]:
            continue
        result = fit_row(polytrig, row, "--format", name)
        assert all(float(dtype(c)) == float(c) for c in result["coefficients"]), row
        assert result["max_error"] <= result["rounded_error"], row
        ratios.append(result["max_error"] / float(row[f"fpminimax_{name}_error"]))
    assert statistics.geometric_mean(ratios) <= 1
    assert max(ratios) <= 1.5


@pytest.mark.parametrize(
    ("function", "ends", "options"),
    [
        ("sin(x)", "0:1.5", "--degree 9 --odd --format f32"),
        ("log(1+x)", "-0.25:0.5", "--powers 1,2,3,4,5,6 --relative --format f32"),
        ("exp(x)", "-1:1", "--degree 12 --relative --format f64"),
        ("erf(x)", "0:2", "--degree 8 --format f16"),
        ("sqrt(x)", "1:4", "--degree 5 --method chebyshev --format f64"),
    ],
)
def test_a_proof_agrees_with_sollyas_supnorm(polytrig, sollya, function, ends, options):
    result = polytrig.json("fit", function, "--range", ends, *options.split(), "--prove")
    terms = zip(result["coefficients"], result["powers"], strict=True)
    polynomial = "+".join(f"({float(c).hex()})*x^{power}" for c, power in terms)
    span = ends.replace(":", ";")
    script = f"e=supnorm({polynomial},{function},[{span}],{result['error_kind']},2^-40);"
    printed = subprocess.check_output(sollya, input=script + "inf(e); sup(e); quit;", text=True)
    lower, upper = map(float, printed.split()[-2:])
    assert upper <= result["proved_error"] <= lower * (1 + 1e-6)


def test_without_a_proof_there_is_no_result(polytrig, tmp_path):
    problem = ("fit", "(x^3-2)/sin(x^3-2)", "--range", "1:1.4", "--degree", 4)
    assert "proved_error" not in polytrig.json(*problem)
    done = polytrig(*problem, "--prove", "-o", "a.h", status=1)
    assert "no proof of the error near x = 1.25992104989" in done.stderr
    assert done.stdout == ""
    assert not (tmp_path / "a.h").exists()


def test_a_proved_error_is_printed_and_written(polytrig, tmp_path):
    text = polytrig(*SINE, "--odd", "--max-error", 1e-4, "--prove", "-o", "s.h").stdout
    assert "\nproved error    6.7706" in text
    assert "static const double s_5_proved_error = 6.7706" in (tmp_path / "s.h").read_text()


def test_says_what_was_asked_and_what_was_found(polytrig):
    text = polytrig("fit", "-x^2", "--range", "-0:1", "--degree", 1).stdout
    assert "-x^2 on [-0, 1], absolute error" in text
    assert "x^0    0.125\n  x^1   -1\nmax error       0.125\n" in text


def test_finds_the_lowest_degree(polytrig):
    assert polytrig.json(*SINE, "--odd", "--max-error", "2^-24")["powers"] == [1, 3, 5, 7, 9]


def test_writes_a_header_for_a_list_of_degrees(polytrig, tmp_path):
    arguments = ("fit", "sin(\nx)", "--range", "0:1", "--odd", "--degree", "5,3", "--format", "f32")
    fits = polytrig.json(*arguments, "-o", "my sine.h")["fits"]
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "my sine.h"\n#include "my sine.h"\nint main(void) {\n'
        '  printf("%a %a %a", my_sine_3_c3, my_sine_5_c5, my_sine_5_max_error);\n}\n'
    )
    subprocess.run(["cc", "-std=c99", "-Wall", "-Werror", "main.c"], cwd=tmp_path, check=True)
    printed = subprocess.check_output([tmp_path / "a.out"], text=True).split()
    expected = [*(float(fit["coefficients"][-1]) for fit in fits), fits[1]["max_error"]]
    assert list(map(float.fromhex, printed)) == expected


def test_a_header_is_in_doubles_unless_told_otherwise(polytrig, tmp_path):
    assert polytrig.json(*SINE, "--degree", 3, "-o", "a.h", "--name", "s")["format"] == "f64"
    assert "static const double s_3_c2 = -0x1." in (tmp_path / "a.h").read_text()


def test_writes_the_error_curve_and_json(polytrig, tmp_path):
    polytrig(*SINE, "--powers", "1,3", "--relative", "--points", 50, "-o", "e.csv", "-o", "e.json")
    result = json.loads((tmp_path / "e.json").read_text())
    curve = numpy.genfromtxt(tmp_path / "e.csv", delimiter=",", names=True)
    c1, c3 = map(float, result["coefficients"])
    x = curve["x"]
    assert len(x) == 51
    assert curve["error"] == pytest.approx((c1 + c3 * x**2) / numpy.sinc(x / numpy.pi) - 1)
    assert max(abs(curve["error"])) == pytest.approx(result["max_error"], rel=1e-10)


def test_writes_the_header_and_the_curve_of_a_rational_function(polytrig, tmp_path):
    problem = ("fit", "tanh(x)", "--range", "-3:3", "--odd", "--denominator-degree", 2)
    result = polytrig.json(*problem, "--max-error", 0.01, "-o", "t.h", "-o", "t.csv")
    assert (result["powers"], result["denominator_powers"]) == ([1, 3], [0, 2])
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "t.h"\nint main(void) {\n'
        '  printf("%a", (t_3_c1 * 3 + t_3_c3 * 27) / (t_3_d0 + t_3_d2 * 9));\n}\n'
    )
    subprocess.run(["cc", "-std=c99", "main.c"], cwd=tmp_path, check=True)
    value = float.fromhex(subprocess.check_output([tmp_path / "a.out"], text=True))
    curve = numpy.genfromtxt(tmp_path / "t.csv", delimiter=",", names=True)
    assert curve["error"][-1] == pytest.approx(value - numpy.tanh(3))
    assert max(abs(curve["error"])) == pytest.approx(result["max_error"], rel=1e-10)


def test_a_failed_run_prints_no_result_and_keeps_the_old_file(polytrig, tmp_path):
    (tmp_path / "a.h").write_text("old")
    done = polytrig(*SINE, "--degree", 9, "--max-iterations", 1, "-o", "a.h", status=1)
    assert "did not converge" in done.stderr
    assert done.stdout == ""
    assert (tmp_path / "a.h").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--range 0:1 --degree 3", "needs an expression"),
        ("x --degree 3", "--range"),
        ("x --range 0:1", "exactly one of"),
        ("x --range 0:1 --degree 3 --max-error 1", "exactly one of"),
        ("x --range 0:1 --powers 1 --odd", "only one of"),
        ("x --range 1:0 --degree 3", "reversed"),
        ("x --range 0:1 --degree 1000000", "limit of 200"),
        ("x --range 0:1 --degree 2.5", "whole number"),
        ("x --range 0:1 --max-error 0", "positive"),
        ("x --range 0:1 --degree 3 --fix 1", "POWER=VALUE"),
        ("x --range 0:1 --degree 3 --fix 1=1 --fix 1=2", "twice"),
        ("x --range 0:1 --degree 3 --format f8", "choose from real, f64, f32, f16"),
        ("x --range 0:1 --degree 3 --tolerance nan", "tolerance"),
        ("x --range 0:1 --degree 3 -o a.h --name a;b", "--name"),
        ("x --range 0:1 --degree 3 -o missing/a.h", "missing"),
        ("x --range 0:1 --degree 3 --denominator-degree -1", "limits of 0 to 200"),
        ("x --range 0:1 --degree 3 --denominator-degree 1 --denominator-powers 0", "not both"),
        ("sqrt(x) --range -1:1 --degree 3", "NaN"),
        ("sin(1e9*x) --range 0:1 --degree 3", "varies too fast"),
        pytest.param("(" * 100_000 + "x --range 0:1 --degree 3", "nested", id="nested"),
    ],
)
def test_refuses_bad_input(polytrig, arguments, message):
    assert message in polytrig.refusal("fit", *arguments.split())
