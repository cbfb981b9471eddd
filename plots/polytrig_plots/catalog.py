"""Decides which figures an experiment gets. Each function in MAKERS yields any number."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from polytrig_plots import bars, curves, lines, slices, speed
from polytrig_plots.results import Point
from polytrig_plots.style import plain
from polytrig_plots.sweep import SIZE_AXES, error_kind, group_by, labeller, split_by_job, varies

WIDTH_INCHES = 7.2
FRONT_HEIGHT_INCHES = 5.4  # With room for a name at every point.
MAX_CURVES_IN_FIGURE = 12
PASSING_SLICES_IN_JOB = 2


@dataclass(frozen=True)
class Plot:
    kind: str
    title: str
    job: str  # Empty if the experiment has only one.
    draw: Callable[[Figure], None]


Points = Sequence[Point]


def _on_one_axes(
    draw: Callable[..., None], *arguments: object, height_inches: float = 4
) -> Callable[[Figure], None]:
    def draw_figure(figure: Figure) -> None:
        figure.set_size_inches(WIDTH_INCHES, height_inches)
        draw(figure.add_subplot(), *arguments)

    return draw_figure


def _on_grid(
    panels: Sequence[Callable[[Axes], None]], columns: int, row_inches: float
) -> Callable[[Figure], None]:
    def draw_figure(figure: Figure) -> None:
        rows = math.ceil(len(panels) / columns)
        figure.set_size_inches(WIDTH_INCHES, 0.6 + rows * row_inches)
        for index, draw in enumerate(panels, start=1):
            draw(figure.add_subplot(rows, columns, index))

    return draw_figure


def _curve_panel(point: Point, label: str) -> Callable[[Axes], None]:
    def draw(axes: Axes) -> None:
        curves.draw_error_curve(axes, point, label)
        axes.set_title(str(axes.lines[0].get_label()), fontsize="small", y=1, pad=14)

    return draw


def _error_curves(points: Points) -> Iterator[Plot]:
    for job, members in split_by_job([point for point in points if point.curve]).items():
        label = labeller(members)
        panels = [_curve_panel(point, label(point)) for point in members]
        for first in range(0, len(panels), MAX_CURVES_IN_FIGURE):
            page = panels[first : first + MAX_CURVES_IN_FIGURE]
            columns = 2 if len(page) == 4 else min(len(page), 3)
            draw = _on_grid(page, columns, 5.7 / max(columns, 2))
            yield Plot("curves", "Error curves and their extrema", job, draw)


def _cost_axis(points: Points) -> str | None:
    """The axis that measures a polynomial's cost, such as the degree, if any method varies it."""
    swept = [axis for axis in lines.COUNTED_AXES if any(axis in p.parameters for p in points)]
    series = group_by(points, labeller(points, along=lines.COUNTED_AXES)).values()
    return next((axis for axis in (*swept, "degree") if any(varies(s, axis) for s in series)), None)


def _error_against_cost(points: Points) -> Iterator[Plot]:
    for job, members in _at_full_size(points).items():
        kind = error_kind(members)
        shown = [point for point in members if lines.drawable_error(point, kind)]
        if axis := _cost_axis(shown):
            draw = _on_one_axes(lines.draw_error_against, shown, axis)
            yield Plot(f"error-{axis}", f"Error against {axis}", job, draw)


def _solver_time(points: Points) -> Iterator[Plot]:
    timed = [p for p in points if p.workload == "solver" and "time_ms" in p.quantities]
    if axis := "tolerance" if varies(timed, "tolerance") else _cost_axis(timed):
        draw = _on_one_axes(lines.draw_time_against, timed, axis)
        yield Plot(f"time-{axis}", f"The solver's time against {axis}", "", draw)


def _at_full_size(points: Points) -> dict[str, list[Point]]:
    """Splits by job. Of a sweep over sizes, which has figures of its own, it keeps the largest."""

    def size(point: Point) -> float:
        return math.prod(point.number(axis) or 1 for axis in SIZE_AXES)

    sweeps = split_by_job(points, along=SIZE_AXES).values()
    largest = [max(members, key=size) for members in sweeps]
    jobs = split_by_job(points).items()
    return {job: members for job, members in jobs if any(point in members for point in largest)}


def _timed_kernels(points: Points) -> list[Point]:
    return [p for p in points if p.workload != "solver" and "time_ms" in p.quantities]


def _front(points: Points) -> Iterator[Plot]:
    for job, members in _at_full_size(_timed_kernels(points)).items():
        kind = error_kind(members)
        if sum(lines.drawable_error(point, kind) is not None for point in members) > 1:
            draw = _on_one_axes(speed.draw_front, members, height_inches=FRONT_HEIGHT_INCHES)
            yield Plot("front", "Speed and error", job, draw)


def _share(points: Points) -> Iterator[Plot]:
    for job, members in _at_full_size(_timed_kernels(points)).items():
        swept = [point for point in members if "sfu_share" in point.parameters]
        if varies(swept, "sfu_share"):
            draw = _on_one_axes(speed.draw_speed_against, swept, "sfu_share")
            yield Plot("share", "Speed against the special-function unit's share", job, draw)


def _changed_unit(points: Points) -> Iterator[Plot]:
    """What a simulated special-function unit's timing does to speed, and its energy to power."""
    for job, members in _at_full_size(_timed_kernels(points)).items():
        for axis in ("sfu_interval", "sfu_latency"):
            if varies(members, axis):
                draw = _on_one_axes(speed.draw_speed_against, members, axis)
                yield Plot(f"speed-{axis}", "Speed against the unit's timing", job, draw)
        powered = [point for point in members if "power_w" in point.quantities]
        if varies(powered, "sfu_energy"):
            draw = _on_one_axes(lines.draw_power_against, powered, "sfu_energy")
            yield Plot("power-sfu_energy", "Power against the unit's energy", job, draw)


def _scaling(points: Points) -> Iterator[Plot]:
    for axis in SIZE_AXES:
        for job, members in split_by_job(_timed_kernels(points), along=[axis]).items():
            if varies(members, axis):
                draw = _on_one_axes(speed.draw_speed_against, members, axis)
                yield Plot(f"speed-{axis}", f"Speed against the number of {axis}", job, draw)
                if any(lines.drawable_error(point, error_kind(members)) for point in members):
                    draw = _on_one_axes(lines.draw_error_against, members, axis)
                    yield Plot(f"error-{axis}", f"Error against the number of {axis}", job, draw)


def _bar_panels(points: Points, among: Points) -> Callable[[Figure], None]:
    quantities = [q for q in bars.QUANTITY_LABELS if any(q in p.quantities for p in points)]

    def draw(figure: Figure) -> None:
        figure.set_size_inches(WIDTH_INCHES + len(quantities) - 1, 1.3 + 0.24 * len(points))
        row = figure.subplots(1, len(quantities), sharey=True, squeeze=False)[0]
        for axes, quantity in zip(row, quantities, strict=True):
            bars.draw_bars(axes, points, quantity, among)

    return draw


def _bars(points: Points) -> Iterator[Plot]:
    for job, members in _at_full_size(_timed_kernels(points)).items():
        shown = bars.fastest_few(members)
        has_energy = any("energy_mj" in point.quantities for point in shown)
        title = "Time, power and energy" if has_energy else "Time"
        if len(shown) < len(members):
            title += ", for the fastest point of each method"
        yield Plot("bars", title, job, _bar_panels(shown, members))


def _slice_pair(point: Point) -> Callable[[Figure], None]:
    def draw(figure: Figure) -> None:
        assert point.slice_path
        plane = slices.load_slice(point.slice_path)
        figure.set_size_inches(WIDTH_INCHES + 0.8, 3.7)
        left, right = figure.subplots(1, 2)
        slices.draw_magnitude(left, plane)
        slices.draw_error_map(right, plane)
        left.set_title("The float64 reference")
        right.set_title(plain(f"The error of {point.title}", 40))

    return draw


def _slices(points: Points) -> Iterator[Plot]:
    """The fastest methods that pass the tolerance, and the fastest that does not."""
    timed = [point for point in _timed_kernels(points) if point.slice_path]
    for job, members in _at_full_size(timed).items():
        by_speed = sorted(members, key=lambda point: point.quantities["time_ms"].median)
        firsts = [same[0] for same in group_by(by_speed, lambda point: point.name).values()]
        passing = [point for point in firsts if not point.fails]
        failing = [point for point in firsts if point.fails]
        for point in passing[:PASSING_SLICES_IN_JOB] + failing[:1]:
            yield Plot(f"slice-{point.name}", "A slice and its error", job, _slice_pair(point))


MAKERS = (
    _front,
    _share,
    _changed_unit,
    _scaling,
    _error_against_cost,
    _error_curves,
    _solver_time,
    _bars,
    _slices,
)


def plots_for(points: Points) -> list[Plot]:
    """`points` are those of one experiment on one device."""
    measured = [point for point in points if point.status == "ok"]
    return [plot for maker in MAKERS for plot in maker(measured)]
