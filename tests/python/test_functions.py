"""polytrig.fit, polytrig.generate and the example, from Python."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from polytrig import CheckFailed, InputError, fit, generate

ROOT = Path(__file__).resolve().parents[2]


def test_a_fit_reaches_its_stated_error():
    sine = fit("-sin(x)", (0, "pi/2"), degree=7, odd=True, relative=False, fix={1: -1})
    assert sine.powers == (1, 3, 5, 7) and sine.coefficients[0] == -1
    x = np.linspace(0, np.pi / 2, 2001)
    assert np.abs(sine(x) + np.sin(x)).max() == pytest.approx(sine.max_error, rel=1e-4)
    assert fit("x^2", "0:1", powers=np.arange(2)).max_error == 1 / 8


def test_a_rational_fit_reaches_its_stated_error():
    tanh = fit("tanh(x)", (0, 4), degree=5, odd=True, denominator_powers=[0, 2, 4])
    x = np.linspace(0, 4, 4001)
    assert tanh.denominator_powers == (0, 2, 4)
    assert np.abs(tanh(x) - np.tanh(x)).max() == pytest.approx(tanh.max_error, rel=1e-3)


def test_a_header_is_returned_and_written(tmp_path):
    file = tmp_path / "my sine.h"
    sine = generate("sin", max_error=1e-3, range=(-1.5, -1), name="wave", output=file)
    assert sine.header == file.read_text() and "wave(float x)" in sine.header
    assert sine.name == "wave" and 0 < sine.max_abs_error <= 1e-3 and sine.report["exhaustive"]


def test_refusals_keep_their_kind_and_their_message():
    with pytest.raises(InputError, match="the nearest is '--degree'"):
        fit("x", (0, 1), degre=3)
    with pytest.raises(CheckFailed):
        fit("exp(x)", (0, 1), degree=9, max_iterations=1)
    with pytest.raises(InputError, match="positive"):
        generate("sin", max_error=0)


def test_the_example_needs_all_its_terms(tmp_path):
    script = ROOT / "examples" / "reconstruction" / "reconstruct.py"
    assert len(script.read_text().splitlines()) < 100
    done = subprocess.run(
        [sys.executable, script, tmp_path / "picture.png", "24"],
        env={**os.environ, "PYTHONPATH": str(ROOT / "python")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    rows = re.findall(r"\| (\d+) \| (\S+) \| (\S+) \| (\S+) \|", done.stdout)
    (_, _, plain_error, _), *full = np.array(rows, float)
    assert len(full) == 5 and all(error < plain_error / 3 for _, _, error, _ in full)
    assert full[-1][3] < 1e-5
    assert (tmp_path / "picture.png").read_bytes().startswith(b"\x89PNG")
