"""One quantity against one axis of a sweep, with a line for each method."""

import math
from collections.abc import Callable, Iterable, Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator

from polytrig_plots.results import ERROR_LABELS, Point, Summary
from polytrig_plots.style import Look, looks_for, plain
from polytrig_plots.sweep import error_kind, group_by, labeller

Measure = Callable[[Point], Summary | None]

AXIS_LABELS = {
    "degree": "Degree",
    "terms": "Terms",
    "operations": "Operations",
    "tolerance": "Tolerance of the exchange (relative)",
    "sfu_share": "Share of the samples on the special-function unit",
    "samples": "Samples in k-space",
    "voxels": "Voxels",
    "sfu_latency": "Latency of the special-function unit (cycles)",
    "sfu_interval": "Cycles between two warps on the special-function unit",
    "sfu_energy": "Energy of the special-function unit (× the machine's own)",
}
COUNTED_AXES = ("degree", "terms", "operations")
LOGARITHMIC_AXES = ("tolerance", "samples", "voxels")

# With more entries, a legend would cover the data or leave the figure.
MAX_LEGEND_ENTRIES = 20


def say_if_simulated(label: str, values: Iterable[Summary | None]) -> str:
    """The label for an axis that shows these values."""
    return f"{label}, simulated" if any(value and value.simulated for value in values) else label


def draw_series(
    axes: Axes, values: Sequence[tuple[float, Summary]], label: str, look: Look, *, joined: bool
) -> None:
    """Medians with their quartiles. What is modelled is hollow, dashed and so labelled."""
    for modelled in (False, True):
        part = sorted((v for v in values if v[1].modelled == modelled), key=lambda v: v[0])
        if not part:
            continue
        xs, ys = [x for x, _ in part], [y for _, y in part]
        axes.plot(
            xs,
            [y.median for y in ys],
            label=plain(label) + (" (modelled)" if modelled else ""),
            color=look.colour,
            marker=look.marker,
            markerfacecolor="white" if modelled else look.colour,
            linestyle=("--" if modelled else look.line) if joined else "none",
        )
        axes.vlines(xs, [y.q1 for y in ys], [y.q3 for y in ys], color=look.colour, linewidth=1)


def add_legend(axes: Axes) -> None:
    """Beside the axes. A later call of `axes.legend` replaces it."""
    handles, labels = axes.get_legend_handles_labels()
    hidden = len(labels) - MAX_LEGEND_ENTRIES
    if labels:
        axes.legend(
            handles[:MAX_LEGEND_ENTRIES],
            labels[:MAX_LEGEND_ENTRIES],
            title=f"{hidden} more are not listed" if hidden > 0 else None,
            loc="upper left",
            bbox_to_anchor=(1.01, 1),
        )


def draw_lines(axes: Axes, points: Sequence[Point], axis: str, measure: Measure) -> None:
    """Points without a value on either axis are left out."""
    values = {
        id(point): (x, y)
        for point in points
        if (x := point.number(axis)) is not None and (y := measure(point)) is not None
    }
    shown = [point for point in points if id(point) in values]
    label = labeller(shown, along=COUNTED_AXES if axis in COUNTED_AXES else [axis])
    series = group_by(shown, label)
    looks = looks_for([members[0].series for members in series.values()])
    for (name, members), look in zip(series.items(), looks, strict=True):
        draw_series(axes, [values[id(point)] for point in members], name, look, joined=True)
    axes.set_xlabel(AXIS_LABELS.get(axis, plain(axis)))
    if axis in LOGARITHMIC_AXES:
        axes.set_xscale("log")
    if axis in COUNTED_AXES:
        counts = sorted({x for x, _ in values.values()})
        axes.xaxis.set_major_locator(FixedLocator(counts, nbins=15))
    add_legend(axes)


def drawable_error(point: Point, kind: str | None) -> Summary | None:
    """The error, unless it is zero or infinite and so has no place on a logarithmic axis."""
    error = point.errors.get(kind or "")
    return error if error and 0 < error.median < math.inf else None


def draw_error_against(axes: Axes, points: Sequence[Point], axis: str = "degree") -> None:
    kind = error_kind(points)
    draw_lines(axes, points, axis, lambda point: drawable_error(point, kind))
    axes.set(yscale="log", ylabel=ERROR_LABELS.get(kind or "", "Error"))


def draw_power_against(axes: Axes, points: Sequence[Point], axis: str) -> None:
    draw_lines(axes, points, axis, lambda point: point.quantities.get("power_w"))
    powers = (point.quantities.get("power_w") for point in points)
    axes.set_ylabel(say_if_simulated("Power (W)", powers))
    axes.set_ylim(0, 1.1 * axes.dataLim.y1)


def draw_time_against(axes: Axes, points: Sequence[Point], axis: str) -> None:
    draw_lines(axes, points, axis, lambda point: point.quantities.get("time_ms"))
    axes.set_ylabel("Time (ms)")
    low, high = axes.dataLim.intervaly
    if high > 20 * low:
        axes.set_yscale("log")
    else:
        axes.set_ylim(bottom=0)
