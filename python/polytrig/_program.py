"""`polytrig fit` and `polytrig generate` as functions. Each runs the program once."""

import json
import os
import subprocess
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polytrig._errors import CheckFailed, InputError
from polytrig._installation import program_environment, program_path

# A number, or a constant expression such as "pi/2".
Number = float | str
Interval = tuple[Number, Number] | str
Option = bool | Number | Sequence[Number] | Mapping[int, Number] | None

_REPEATED_OPTIONS = ("exact",)
_INTERVAL_OPTIONS = ("range", "bound")


@dataclass(frozen=True)
class Fit:
    """A minimax polynomial, or a quotient of two. Calling it evaluates it in float64."""

    powers: tuple[int, ...]
    coefficients: tuple[float, ...]
    max_error: float
    denominator_powers: tuple[int, ...] = (0,)
    denominator_coefficients: tuple[float, ...] = (1.0,)
    report: dict[str, Any] = field(default_factory=dict, repr=False)
    """All that `polytrig fit --json` prints, such as the coefficients with every digit."""

    def __call__(self, x: ArrayLike) -> NDArray[np.float64]:
        numerator = _polynomial(self.powers, self.coefficients, x)
        return numerator / _polynomial(self.denominator_powers, self.denominator_coefficients, x)


@dataclass(frozen=True)
class GeneratedHeader:
    """A C header with one function, which was checked against its budget."""

    header: str = field(repr=False)
    """The text of the file."""
    name: str
    max_abs_error: float
    operations: int
    report: dict[str, Any] = field(repr=False)
    """All that `polytrig generate --json` prints."""


def fit(
    function: str,
    range: Interval,
    *,
    degree: int | None = None,
    powers: Sequence[int] | None = None,
    max_error: Number | None = None,
    **options: Option,
) -> Fit:
    """The polynomial whose largest error against `function`, an expression in x, is the least.

    Give `degree`, `powers` or `max_error`. Other keywords are the options of `polytrig fit`:

        fit("sin(x)", (0, "pi/2"), degree=9, odd=True, format="f32", fix={1: 1})

    Raises InputError for an ill-posed problem, and CheckFailed if `max_error` cannot be met.
    """
    options.update(range=range, degree=degree, powers=powers, max_error=max_error)
    report = _run("fit", function, options)
    if "coefficients" not in report:
        raise InputError("fit() makes one fit; call it once for each degree")
    if "warning" in report:
        warnings.warn(report["warning"], stacklevel=2)
    return Fit(
        tuple(report["powers"]),
        tuple(map(float, report["coefficients"])),
        report["max_error"],
        tuple(report.get("denominator_powers") or [0]),
        tuple(map(float, report.get("denominator_coefficients") or [1])),
        report,
    )


def generate(
    function: str,
    *,
    max_error: Number | None = None,
    max_ulp: Number | None = None,
    degree: int | None = None,
    range: Interval | None = None,
    output: str | os.PathLike[str] | None = None,
    **options: Option,
) -> GeneratedHeader:
    """The cheapest C function that keeps a budget. `output` names a file to write it to.

    `function` is a name or an expression in x. Other keywords are the options of
    `polytrig generate`:

        generate("sincos", max_error=1e-4, range=(-100, 100), unit="turns", guarantee=True)

    Raises InputError for a bad request, and CheckFailed if the budget cannot be met.
    """
    options.update(range=range, degree=degree, max_error=max_error, max_ulp=max_ulp)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "function.h") if output is None else Path(output)
        report = _run("generate", function, {**options, "output": str(file)})
        text = file.read_text("utf-8")
    return GeneratedHeader(
        text, report["name"], report["max_abs_error"], report["operations"], report
    )


def _polynomial(
    powers: Sequence[int], coefficients: Sequence[float], x: ArrayLike
) -> NDArray[np.float64]:
    dense = np.zeros(max(powers) + 1)
    dense[list(powers)] = coefficients
    return np.asarray(np.polyval(dense[::-1], np.asarray(x, np.float64)), np.float64)


def _words(name: str, value: Option) -> Iterator[str]:
    """An option as the command line spells it."""
    flag = "--" + name.replace("_", "-")
    if value is None or isinstance(value, bool | np.bool_):
        yield from [flag] if value else []
    elif isinstance(value, Mapping):
        yield from (f"{flag}={key}={item}" for key, item in value.items())
    elif isinstance(value, str) or not isinstance(value, Iterable):
        yield f"{flag}={value}"
    elif name in _REPEATED_OPTIONS:
        yield from (f"{flag}={item}" for item in value)
    else:
        yield f"{flag}={(':' if name in _INTERVAL_OPTIONS else ',').join(map(str, value))}"


def _run(command: str, function: str, options: Mapping[str, Option]) -> dict[str, Any]:
    words = [word for name, value in options.items() for word in _words(name, value)]
    done = subprocess.run(
        [program_path(), command, "--json", *words, "--", function],
        env=program_environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode != 0:
        message = done.stderr.split("polytrig: ", 1)[-1].strip()  # Progress may come before it.
        exception = {1: CheckFailed, 2: InputError}.get(done.returncode, RuntimeError)
        raise exception(message or f"polytrig {command} ended with status {done.returncode}")
    report: dict[str, Any] = json.loads(done.stdout)
    return report
