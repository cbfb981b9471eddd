"""Time, power and energy as bars."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from polytrig_plots.lines import say_if_simulated
from polytrig_plots.results import Point, Summary
from polytrig_plots.style import BLACK, VERMILION, look_of, plain
from polytrig_plots.sweep import group_by, labeller

QUANTITY_LABELS = {
    "time_ms": "Time (ms)",
    "power_w": "Power (W)",
    "energy_mj": "Energy (mJ)",
}
# A run of the `calls` workload makes many calls, and its bars show the cost of one.
CALL_LABELS = {"time_ms": "Time (ps a call)", "energy_mj": "Energy (pJ a call)"}
PICO_IN_MILLI = 1e9

MAX_BARS = 32


def bar_value(point: Point, quantity: str) -> Summary | None:
    value, calls = point.quantities.get(quantity), point.number("calls")
    if value and calls and quantity in CALL_LABELS:
        return value.over(Summary.exactly(calls / PICO_IN_MILLI))
    return value


def fastest_few(points: Sequence[Point]) -> list[Point]:
    """The timed points. If there are too many, only the fastest methods' best points."""

    def time(point: Point) -> float:
        value = bar_value(point, "time_ms")
        return value.median if value else 0

    timed = [point for point in points if "time_ms" in point.quantities]
    if len(timed) <= MAX_BARS:
        return timed
    methods = group_by(timed, lambda point: point.title).values()
    return sorted((min(members, key=time) for members in methods), key=time)[:MAX_BARS]


def draw_bars(
    axes: Axes, points: Sequence[Point], quantity: str = "time_ms", among: Sequence[Point] = ()
) -> None:
    """A bar for each point, with its quartiles.

    A modelled bar is hatched, and that of a method that fails its tolerance is hollow. Both say so.
    If the points were picked from a larger sweep, pass that as `among` to name all of its axes.
    """
    for row, point in enumerate(points):
        value = bar_value(point, quantity)
        if value is None:
            continue
        colour = look_of(point.series).colour
        axes.barh(
            row,
            value.median,
            height=0.7,
            facecolor="none" if value.modelled or point.fails else f"{colour}a0",
            edgecolor=colour,
            hatch="////" if value.modelled else None,
        )
        axes.plot([value.q1, value.q3], [row, row], color=BLACK, marker="|", linewidth=1)
        notes = ["modelled"] * value.modelled + ["fails"] * point.fails + list(point.flags)
        axes.annotate(
            plain(", ".join([f"{float(f'{value.median:.3g}'):g}", *notes])),
            (value.q3, row),
            xytext=(4, 0),
            textcoords="offset points",
            va="center",
            fontsize="small",
            color=VERMILION if point.fails else BLACK,
        )
    label = labeller(among or points)
    axes.set_yticks(range(len(points)), [plain(label(point)) for point in points])
    axes.set_ylim(len(points) - 0.4, -0.6)
    axes.margins(x=0.3)
    axes.set_xlim(left=0)
    axes.grid(visible=False, axis="y")
    for_one_call = any(point.number("calls") for point in points) and quantity in CALL_LABELS
    heading = (CALL_LABELS if for_one_call else QUANTITY_LABELS)[quantity]
    axes.set_xlabel(say_if_simulated(heading, (bar_value(point, quantity) for point in points)))
