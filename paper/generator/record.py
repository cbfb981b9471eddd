"""The files that paper/measure.sh writes, and the claims of the 2015 study that they answer."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from polytrig_plots.results import Point, load_points

LARGE = "64_64_64_dataset.bin"
SMALL = "32_32_32_dataset.bin"
SCATTERED = "scattered"
INPUT_NAMES = {LARGE: "Parboil, large", SMALL: "Parboil, small", SCATTERED: "Scattered"}

ACCURATE = "__sinf+table:1"
CHEAPER_UNIT = "unit:16/1/11/11"

# The study's simulated GTX480: speed and power as multiples of those with sinf.
STUDY_SPEED = {"sinf": 1.0, "__sinf": 5.5 / 1.2, "cheaper unit": 5.5}
STUDY_POWER = {"sinf": 1.0, "__sinf": 1.85, "cheaper unit": 1.25}
# Its two polynomials as printed, by power.
STUDY_POLYNOMIALS = {
    "y2": {0: -1.047e-1, 1: 1.749, 2: -8.191e-1, 3: 8.691e-2},
    "y3": {1: 9.886e-1, 3: -1.605e-1, 5: 7.410e-3, 7: -1.396e-4, 9: 9.846e-7},
}


def study_polynomial(name: str, x: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(sum(c * x**power for power, c in STUDY_POLYNOMIALS[name].items()))


class NotMeasured(LookupError):
    """The record lacks this, as it lacks Parboil's rows if its files were not supplied."""


@cache
def _sweep(folder: Path) -> list[Point]:
    if not (folder / "results.jsonl").exists():
        return []
    return [point for point in load_points(folder) if point.status == "ok"]


@dataclass(frozen=True)
class Record:
    folder: Path

    def points(self, sweep: str, **parameters: object) -> list[Point]:
        return [
            point
            for point in _sweep(self.folder / sweep)
            if all(point.parameters.get(axis) == value for axis, value in parameters.items())
        ]

    def point(self, sweep: str, **parameters: object) -> Point:
        for point in self.points(sweep, **parameters):
            return point
        raise NotMeasured(f"{self.folder / sweep} has no point with {parameters}")

    def headline(self, method: str, source: str = SCATTERED) -> Point:
        return self.point("energy", input=source, method=method)

    def simulated(self, method: str) -> Point:
        """One of the study's designs in its simulator."""
        return self.point("study-designs", method=method, instruction_cache_kib=None)

    def simulated_loop(self, method: str, unroll: int, cache_kib: int) -> Point:
        """The designs' own loop is unrolled twice, and the GTX480's own cache has 2 KiB."""
        if unroll == 2:
            changed = None if cache_kib == 2 else cache_kib
            return self.point("study-designs", method=method, instruction_cache_kib=changed)
        return self.point(
            "study-cache", method=method, unroll=unroll, instruction_cache_kib=cache_kib
        )

    def plotted_input(self) -> str:
        return LARGE if self.points("degree-sweep", input=LARGE) else SCATTERED

    def json(self, name: str) -> Any:
        file = self.folder / f"{name}.json"
        if not file.exists():
            raise NotMeasured(f"there is no {file.name}")
        return json.loads(file.read_text())

    def energy_ratio(self, method: str, source: str, quantity: str = "energy_mj") -> float:
        """Over that of __sinf, measured in the same rounds."""
        ours, baseline = (self.headline(name, source).quantities for name in (method, "__sinf"))
        if quantity not in ours:
            raise NotMeasured("this GPU has no energy counter")
        return ours[quantity].median / baseline[quantity].median


def time_ms(point: Point) -> float:
    return point.quantities["time_ms"].median


def power_w(point: Point) -> float:
    return point.quantities["power_w"].median


def speed_up(point: Point, baseline: str = "__sinf") -> float:
    return point.baseline_ms[baseline].median / time_ms(point) if point.name != baseline else 1


def error(point: Point) -> float:
    return next(iter(point.errors.values())).median


def library_function(point: Point) -> str:
    """What CUDA's library calls the function of a `calls` point."""
    axes = point.parameters
    return str(axes["function"]) + ("" if axes.get("type") == "f64" else "f")


def over_library(point: Point) -> float:
    """The speed of a `calls` point, which may be that very function under other flags."""
    return point.baseline_ms[library_function(point)].median / time_ms(point)


def pairs(point: Point) -> float:
    return float(point.details["samples"]) * float(point.details["voxels"])


def scientific(value: float, digits: int = 2) -> str:
    """Such as 1.9e-4."""
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{mantissa}e{int(exponent)}"
