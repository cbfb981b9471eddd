"""What a sweep varied, and so how its points are grouped and named."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import TypeVar

from polytrig_plots.results import ERROR_LABELS, Point, Value

Key = TypeVar("Key", bound=Hashable)

# A job is what is computed, as opposed to how. Times of different jobs cannot be compared.
SIZE_AXES = ("samples", "voxels")
JOB_AXES = (
    *("input", "function", "range", "relative", "mode", *SIZE_AXES),
    *("max_voxels", "machine", "instruction_cache_kib"),
)
# In other workloads `terms` and `unit` say how a function is computed.
SUM_JOB_AXES = (*JOB_AXES, "terms", "columns", "turns", "double", "sign", "unit", "adjoint")
# The name of a generated function, such as poly:3ulp, already says these.
BUDGET_AXES = ("max_abs_error", "max_error", "max_ulp")
# A label has no room for the full names of the unit's axes.
SHORT_NAMES = {f"sfu_{name}": name for name in ("latency", "interval", "energy", "share")}


def group_by(points: Iterable[Point], key: Callable[[Point], Key]) -> dict[Key, list[Point]]:
    """In order of first appearance."""
    groups: dict[Key, list[Point]] = {}
    for point in points:
        groups.setdefault(key(point), []).append(point)
    return groups


def varied_axes(points: Sequence[Point]) -> list[str]:
    """The parameters that differ between the points, or that only some of them set."""
    axes = dict.fromkeys(axis for point in points for axis in point.parameters)
    return [axis for axis in axes if len({point.parameters.get(axis) for point in points}) > 1]


def varies(points: Sequence[Point], axis: str) -> bool:
    return len({point.number(axis) for point in points} - {None}) > 1


def value_text(value: Value) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)


def settings_text(point: Point, axes: Iterable[str]) -> str:
    """The point's values on these axes. Only numbers and switches need their axis named."""
    said = BUDGET_AXES if point.workload == "calls" else ()
    values = ((a, point.parameters[a]) for a in axes if a in point.parameters and a not in said)
    return ", ".join(
        value if isinstance(value, str) else f"{SHORT_NAMES.get(axis, axis)} {value_text(value)}"
        for axis, value in values
    )


def labeller(points: Sequence[Point], along: Collection[str] = ()) -> Callable[[Point], str]:
    """Names a point by what sets it apart from the others, leaving out the axes in `along`."""
    axes = [axis for axis in varied_axes(points) if axis not in (*along, "method")]

    def label(point: Point) -> str:
        method = point.family if "degree" in along else point.name
        if point.is_best:
            method = "best" if along else point.title
        unsaid = [axis for axis in axes if axis != "degree" or method == point.family]
        return ", ".join(filter(None, (method, settings_text(point, unsaid))))

    return label


def split_by_job(points: Sequence[Point], along: Collection[str] = ()) -> dict[str, list[Point]]:
    """The points that did the same job, apart from the axes in `along`, by that job's name."""
    job_axes = SUM_JOB_AXES if any(point.workload == "sum" for point in points) else JOB_AXES
    axes = [axis for axis in varied_axes(points) if axis in job_axes and axis not in along]
    return group_by(points, lambda point: settings_text(point, axes))


def error_kind(points: Sequence[Point]) -> str | None:
    """The first kind of error in ERROR_LABELS that any of the points has."""
    return next((kind for kind in ERROR_LABELS if any(kind in p.errors for p in points)), None)
