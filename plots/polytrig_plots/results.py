"""Reading results.jsonl."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FORMAT = 1

# The errors that a point may have, the most telling first, with their axis labels.
ERROR_LABELS = {
    "rel_l2": "Relative L2 error",
    "max_abs": "Largest absolute error",
    "max_rel": "Largest relative error",
}

Value = str | float | bool


class ResultsError(Exception):
    """The input cannot be read. The message names the place and the cause."""


@dataclass(frozen=True)
class Summary:
    """A quantity with its quartiles."""

    median: float
    q1: float
    q3: float
    modelled: bool = False
    simulated: bool = False

    @staticmethod
    def exactly(value: float, modelled: bool = False, simulated: bool = False) -> "Summary":
        return Summary(value, value, value, modelled, simulated)

    def over(self, other: "Summary") -> "Summary":
        """The ratio. Its spread is the widest that both pairs of quartiles allow."""
        return Summary(
            self.median / other.median,
            self.q1 / other.q3,
            self.q3 / other.q1,
            self.modelled or other.modelled,
            self.simulated or other.simulated,
        )


@dataclass(frozen=True)
class Curve:
    x: list[float]
    error: list[float]


@dataclass(frozen=True)
class Point:
    """One line of the results."""

    experiment: str
    workload: str
    key: str
    status: str
    reason: str
    parameters: Mapping[str, Value]
    details: Mapping[str, Value]
    provenance: Mapping[str, Value]
    quantities: Mapping[str, Summary]  # Any of time_ms, energy_mj and power_w.
    baseline_ms: Mapping[str, Summary]  # Timed alternately with this point.
    errors: Mapping[str, Summary]  # By the keys of ERROR_LABELS.
    passes_tolerance: bool | None
    flags: tuple[str, ...]
    curve: Curve | None
    extrema: Curve | None
    slice_path: Path | None
    meets_budget: bool | None = None

    @property
    def name(self) -> str:
        """The method in full, such as poly:7."""
        return str(self.details.get("name", self.parameters.get("method", self.workload)))

    @property
    def family(self) -> str:
        """The method without its degree."""
        return str(self.details.get("family", re.sub(r":\w+", "", self.name)))

    @property
    def is_best(self) -> bool:
        """Whether the config asked for `best`. `name` is then the method that was chosen."""
        return self.parameters.get("method") == "best"

    @property
    def title(self) -> str:
        """The name for a reader, such as poly:7 or best (table16)."""
        return f"best ({self.name})" if self.is_best and self.name != "best" else self.name

    @property
    def series(self) -> str:
        """What decides the point's colour in every figure."""
        return "best" if self.is_best else self.family

    @property
    def fails(self) -> bool:
        """Whether its error is past the config's budget or, without one, past Parboil's rule."""
        return (self.passes_tolerance if self.meets_budget is None else self.meets_budget) is False

    @property
    def device(self) -> str:
        return str(self.provenance.get("device", "unknown device"))

    def number(self, axis: str) -> float | None:
        """The value of a numeric axis as the config set it, or else as it came out."""
        for value in (self.parameters.get(axis), self.details.get(axis)):
            if isinstance(value, int | float) and not isinstance(value, bool):
                return float(value)
        return None


def load_points(path: Path | str) -> list[Point]:
    """The points of a results file, or of the results.jsonl in a folder.

    The last line of a key wins, and a last line that a killed run left torn is ignored.
    """
    file = Path(path) / "results.jsonl" if Path(path).is_dir() else Path(path)
    try:
        lines = file.read_bytes().removeprefix(b"\xef\xbb\xbf").split(b"\n")
    except OSError as error:
        raise ResultsError(f"cannot read {file}: {error.strerror}") from error
    points = {}
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            if number == len(lines):
                break
            raise ResultsError(f"{file}:{number}: this is no line of JSON") from error
        try:
            point = _point(record, file.parent)
        except KeyError as error:
            raise ResultsError(f"{file}:{number}: the field {error} is missing") from error
        except (AttributeError, OverflowError, TypeError, ValueError) as error:
            raise ResultsError(f"{file}:{number}: {error}") from error
        points[point.key] = point
    if not points:
        raise ResultsError(f"{file} holds no results")
    return list(points.values())


def _point(record: Any, folder: Path) -> Point:
    if not isinstance(record, dict):
        raise ValueError("a result must be a JSON object")
    if record["format"] != FORMAT:
        raise ValueError(f"format {record['format']} is unknown; this version reads {FORMAT}")
    errors = record.get("errors", {})
    return Point(
        experiment=str(record["experiment"]),
        workload=str(record["workload"]),
        key=str(record["key"]),
        status=str(record["status"]),
        reason=str(record.get("reason", "")),
        parameters=_values(record["parameters"]),
        details=_values(record.get("details", {})),
        provenance=_values(record.get("provenance", {})),
        quantities={
            name: _summary(record[name])
            for name in ("time_ms", "energy_mj", "power_w")
            if name in record
        },
        baseline_ms={
            name: _summary(baseline["time_ms"])
            for name, baseline in record.get("baselines", {}).items()
        },
        errors={
            name: Summary.exactly(_real(errors[name], math.inf), *_how(errors))
            for name in ERROR_LABELS
            if name in errors
        },
        passes_tolerance=errors.get("passes_tolerance"),
        flags=tuple(map(str, record.get("flags", ()))),
        curve=_curve(record.get("curve")),
        extrema=_curve(record.get("extrema")),
        slice_path=folder / record["slice"] if "slice" in record else None,
        meets_budget=errors.get("meets_budget"),
    )


def _values(fields: Any) -> dict[str, Value]:
    return {
        name: value if isinstance(value, str | int | float) else json.dumps(value)
        for name, value in fields.items()
    }


def _real(value: Any, if_null: float) -> float:
    """JSON has no infinity and no NaN, so the runner writes null for them."""
    return if_null if value is None else float(value)


def _how(fields: Any) -> tuple[bool, bool]:
    """Whether the value is modelled, and whether it is simulated."""
    how = str(fields.get("how", "measured"))
    return how not in ("measured", "simulated"), how == "simulated"


def _summary(fields: Any) -> Summary:
    median, q1, q3 = (float(fields[name]) for name in ("median", "q1", "q3"))
    if not 0 < q1 <= median <= q3 < math.inf:
        raise ValueError(f"{q1}, {median} and {q3} are not the quartiles of a positive quantity")
    return Summary(median, q1, q3, *_how(fields))


def _curve(fields: Any) -> Curve | None:
    if fields is None:
        return None
    x, error = ([_real(value, math.nan) for value in fields[name]] for name in ("x", "error"))
    if len(x) != len(error):
        raise ValueError(f"a curve has {len(x)} places and {len(error)} errors")
    return Curve(x, error)
