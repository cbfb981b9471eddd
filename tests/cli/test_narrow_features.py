"""No spike or pole hides between the points that `fit`, `generate` and `verify` look at."""

import pytest
from generated import generate


@pytest.mark.parametrize(
    ("function", "point"),
    [
        ("exp(x)+1e-20*log(abs(x-0.3456789))", "0.3456789"),
        ("exp(x)+1e-300/(x-0.3)^2", "0.3"),
        ("exp(x)+1e-90*tan(2*x)", "0.785398163397448"),
        ("exp(x)+1e-90*gamma(x-1.3)", "0.3"),
        ("exp(x)+1e-60*atanh(x)", "1"),
        ("exp(x)*(1+1e-80*log(1-cos(x-0.3)))", "0.3"),
        ("exp(x+1e-80/(x^2-0.5))", "0.707106781186548"),
        ("(x*exp(x)+1e-60*x*log(x))/x", "0"),
    ],
)
def test_fit_names_an_infinity_behind_a_tiny_factor(polytrig, function, point):
    done = polytrig("fit", function, "--range", "0:1", "--degree", 6, status=2)
    assert f"unbounded at x = {point};" in done.stderr


@pytest.mark.parametrize(
    "function", ["x*log(x)", "1/x-cot(x)", "x^x", "exp(-1/x)", "(x-0.3)*log(abs(x-0.3))"]
)
def test_fit_takes_an_infinity_that_cancels(polytrig, function):
    assert polytrig.json("fit", function, "--range", "0:1", "--degree", 6)["max_error"] < 0.04


def test_fit_sees_a_spike(polytrig):
    spike = "sin(x-1.5)+exp(-((x-1.21)*1e6)^2)"
    result = polytrig.json("fit", spike, "--range", "1:2", "--degree", 6)
    assert result["max_error"] == pytest.approx(0.5, rel=1e-5)


@pytest.mark.parametrize(
    ("function", "degree", "vanishing"),
    [
        ("1/(1+exp(-x))", 3, slice(2, None, 2)),
        ("1/(1+exp(-x))", 21, slice(2, None, 2)),
        ("acos(x/5)", 4, slice(2, None, 2)),
        ("exp(x)+exp(-x)", 6, slice(1, None, 2)),
    ],
)
def test_fit_prints_no_noise_for_a_coefficient(polytrig, function, degree, vanishing):
    result = polytrig.json("fit", function, "--range", "-5:5", "--degree", degree)
    assert set(result["coefficients"][vanishing]) == {"0"}


def test_fit_warns_of_a_polynomial_that_no_format_can_evaluate(polytrig):
    cusp = ("fit", "x^(1/2.2)", "--range", "0:1", "--degree")
    assert "no machine format can evaluate" in polytrig(*cusp, 40).stdout
    assert "no machine format can evaluate" in polytrig.json(*cusp, 40)["warning"]
    assert "warning" not in polytrig.json(*cusp, 10)


@pytest.mark.parametrize(
    ("number_type", "spike"),
    [
        ("f32", "exp(-((x-1.21)*1e6)^2)"),
        ("f32", "max(0,1-abs(x-1.21)*1e7)"),
        ("f64", "exp(-((x-1.21)*1e12)^2)"),
        ("f64", "3e-5/(1+((x-1.21)*1e10)^2)"),
    ],
)
def test_verify_sees_a_spike(polytrig, program_path, tmp_path, number_type, spike):
    options = ("--max-error", "1e-5", "--range", "1.125:1.25", "--type", number_type)
    smooth = generate(program_path, tmp_path / "f.h", "sin(x-1.5)", *options).path
    polytrig("verify", smooth)
    smooth.write_text(smooth.read_text().replace("sin(x-1.5)", f"sin(x-1.5)+{spike}"))
    assert "above the budget" in polytrig("verify", smooth, status=1).stderr
