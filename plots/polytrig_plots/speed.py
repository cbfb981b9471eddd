"""Speed relative to the library, against the error and against the axes of a sweep."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes

from polytrig_plots.labels import RING_RADIUS, Label, draw_labels
from polytrig_plots.lines import (
    add_legend,
    draw_lines,
    draw_series,
    drawable_error,
    say_if_simulated,
)
from polytrig_plots.results import ERROR_LABELS, Point, Summary
from polytrig_plots.style import GREY, look_of, looks_for, plain
from polytrig_plots.sweep import error_kind, group_by, settings_text, varied_axes

# A user's kernel is compared with itself as it was written.
LIBRARY = ("original", "sinf", "__sinf")

LAUNCH_AXES = ("warps", "tile", "groups", "unroll", "chunk", "chains", "threads", "sfu_share")
# In a figure with more points, those off the front get short names.
MAX_FULL_NAMES = 16
# More would not fit. The slowest points go without.
MAX_LABELS_OFF_FRONT = 60

# A point with its error and its speed.
Placed = tuple[Point, float, float]


@dataclass(frozen=True)
class SpeedScale:
    """Speed as a multiple of a baseline's, or in runs a second without one."""

    baseline: str | None

    @property
    def label(self) -> str:
        if self.baseline is None:
            return "Speed (runs/s)"
        return plain(f"Speed (× {self.baseline})")

    def __call__(self, point: Point) -> Summary | None:
        time = point.quantities.get("time_ms")
        if time is None:
            return None
        if self.baseline is None:
            return Summary.exactly(1000).over(time)
        if self.baseline in point.baseline_ms:
            return point.baseline_ms[self.baseline].over(time)
        return Summary.exactly(time.median).over(time) if point.name == self.baseline else None


def speed_scale(points: Sequence[Point], baseline: str | None = None) -> SpeedScale:
    """The scale of `baseline`, or else of the first baseline that every timed point has."""
    timed = [point for point in points if "time_ms" in point.quantities]
    names = [name for point in timed for name in point.baseline_ms]
    for name in filter(None, (baseline, *LIBRARY, *names)):
        if name in names and all(map(SpeedScale(name), timed)):
            return SpeedScale(name)
    return SpeedScale(None)


def pareto_front(places: Sequence[tuple[float, float]]) -> list[int]:
    """The indices of the (error, speed) pairs that no other beats on both, by rising error."""
    front, fastest = [], -math.inf
    for index in sorted(range(len(places)), key=lambda i: (places[i][0], -places[i][1])):
        if places[index][1] > fastest:
            front.append(index)
            fastest = places[index][1]
    return front


def draw_baselines(axes: Axes, points: Sequence[Point], scale: SpeedScale) -> None:
    """A level line at the speed of each baseline."""
    speeds: dict[str, list[Summary]] = {}
    for point in points:
        for name, time in point.baseline_ms.items():
            unit = point.baseline_ms.get(scale.baseline or "", Summary.exactly(1000))
            if scale.baseline is None or scale.baseline in point.baseline_ms:
                speeds.setdefault(name, []).append(unit.over(time))
    for name, found in speeds.items():
        colour = look_of(name).colour
        level = statistics.median(speed.median for speed in found)
        axes.axhline(level, color=colour, linestyle=":", linewidth=1)
        axes.annotate(
            plain(name) + (" (modelled)" if any(speed.modelled for speed in found) else ""),
            (1, level),
            xycoords=("axes fraction", "data"),
            xytext=(0, 4),
            textcoords="offset points",
            ha="right",
            color=colour,
            fontsize="small",
        )


def draw_speed_against(
    axes: Axes, points: Sequence[Point], axis: str, baseline: str | None = "__sinf"
) -> None:
    scale = speed_scale(points, baseline)
    draw_lines(axes, points, axis, scale)
    if axis == "sfu_share":
        draw_baselines(axes, points, scale)
    axes.set_ylabel(say_if_simulated(scale.label, map(scale, points)))
    axes.set_ylim(0, 1.08 * axes.get_ylim()[1])


def draw_front(axes: Axes, points: Sequence[Point], baseline: str | None = None) -> None:
    """Speed against error. Steps join the points that no other beats on both, models aside."""
    kind, scale = error_kind(points), speed_scale(points, baseline)
    placed = [
        (point, error, speed)
        for point in points
        if (error := drawable_error(point, kind)) and (speed := scale(point))
    ]
    families = list(group_by((point for point, _, _ in placed), lambda point: point.series))
    for family, look in zip(families, looks_for(families), strict=True):
        values = [
            (
                error.median,
                Summary(speed.median, speed.q1, speed.q3, speed.modelled or error.modelled),
            )
            for point, error, speed in placed
            if point.series == family
        ]
        draw_series(axes, values, family, look, joined=False)

    measured = [(p, e.median, s.median) for p, e, s in placed if not (e.modelled or s.modelled)]
    front = [measured[i] for i in pareto_front([(error, speed) for _, error, speed in measured])]
    axes.step(
        [error for _, error, _ in front],
        [speed for _, _, speed in front],
        where="post",
        color=GREY,
        linewidth=0.8,
        zorder=1,
        label="front" if len(front) > 1 else None,
    )
    failing = [(e.median, s.median) for p, e, s in placed if p.fails]
    if failing:
        axes.scatter(
            [error for error, _ in failing],
            [speed for _, speed in failing],
            s=(2 * RING_RADIUS) ** 2,
            facecolors="none",
            edgecolors=GREY,
            label="fails the tolerance",
        )
    draw_baselines(axes, points, scale)
    axes.set(xscale="log", xlabel=ERROR_LABELS.get(kind or "", "Error"))
    axes.set_ylabel(say_if_simulated(scale.label, map(scale, points)))
    axes.margins(x=0.15)
    axes.set_ylim(0, 1.08 * axes.get_ylim()[1])
    _name_points(axes, [(p, e.median, s.median) for p, e, s in placed], front)
    add_legend(axes)


def _name_points(axes: Axes, placed: Sequence[Placed], front: Sequence[Placed]) -> None:
    """A short name says only what the legend does not, such as the degree. Tables keep theirs."""
    points = [point for point, _, _ in placed]
    settings = [axis for axis in varied_axes(points) if axis not in ("method", "degree", "type")]
    if len({point.parameters.get("reduction") for point in points} - {None}) == 1:
        settings = [axis for axis in settings if axis != "reduction"]

    def label(item: Placed, in_full: bool) -> Label:
        point, error, speed = item
        in_full = in_full or point.is_best or "table" in point.family
        name = point.title if in_full else point.name.partition(":")[2]
        text = ", ".join(filter(None, (name or point.name, settings_text(point, settings))))
        return Label(text, (error, speed), look_of(point.series).colour, point.fails)

    # Of the launch shapes and shares of one method, only the fastest gets a label off the front.
    arithmetic = [axis for axis in settings if axis not in LAUNCH_AXES]
    fastest = {}
    for item in sorted(placed, key=lambda item: item[2]):
        fastest[item[0].title, settings_text(item[0], arithmetic)] = item
    others = [item for item in reversed(fastest.values()) if item not in front]
    labels = [label(item, in_full=True) for item in front]
    labels += [
        label(item, in_full=len(placed) <= MAX_FULL_NAMES) for item in others[:MAX_LABELS_OFF_FRONT]
    ]
    draw_labels(axes, labels, [(error, speed) for _, error, speed in placed])
