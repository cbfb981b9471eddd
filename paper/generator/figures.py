"""The figures of the paper and the README."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from polytrig_plots import lines, speed, style
from polytrig_plots.results import Point

from generator.record import (
    CHEAPER_UNIT,
    SCATTERED,
    STUDY_POLYNOMIALS,
    STUDY_POWER,
    STUDY_SPEED,
    NotMeasured,
    Record,
    power_w,
    speed_up,
    study_polynomial,
    time_ms,
)

COLUMN_INCHES = 3.32
PAGE_INCHES = 6.9
DESIGNS = ("sinf", "__sinf", "cheaper unit", "poly:7", "best")
SOURCES = (("2015", style.GREY), ("simulated", style.GREEN), ("measured", style.BLUE))
BAR_WIDTH = 0.28


def _polynomials(figure: Figure, record: Record) -> None:
    top, bottom = figure.add_subplot(2, 1, 1), figure.add_subplot(2, 1, 2)
    x = np.linspace(0, 2 * np.pi, 400)
    top.plot(x, np.sin(x), color=style.BLACK, label="sin x")
    fits = zip(STUDY_POLYNOMIALS, ("full", "odd"), (style.BLUE, style.VERMILION), strict=True)
    for name, basis, colour in fits:
        printed = study_polynomial(name, x)
        top.plot(x, printed, color=colour, linestyle="--", label=name)
        curve = record.point("study-polynomials", basis=basis).curve
        if curve:
            bottom.plot(curve.x, curve.error, color=colour, linewidth=0.8)
        bottom.plot(x, printed - np.sin(x), color=colour, linestyle="--")
    top.legend(loc="upper right")
    top.set(ylabel="Value", xticklabels=[])
    bottom.set(xlabel="x (radians)", ylabel="Error")


def _simulated(record: Record, quantity: Callable[[Point], float]) -> dict[str, float]:
    """The designs that the simulator can run, as multiples of sinf. Empty if it was not run."""
    values = {}
    for design in DESIGNS:
        with suppress(NotMeasured):
            point = record.simulated(CHEAPER_UNIT if design == "cheaper unit" else design)
            values[design] = quantity(point) / quantity(record.simulated("sinf"))
    return values


def _design_bars(axes: Axes, *sources: Mapping[str, float]) -> None:
    """The sources are the study, its simulator and a real GPU. Only measured bars are filled."""
    legend = {}
    for shift, values, (label, colour) in zip((-1, 0, 1), sources, SOURCES, strict=True):
        for design, value in values.items():
            name = "modelled" if (label, design) == ("measured", "cheaper unit") else label
            bar = axes.bar(
                DESIGNS.index(design) + shift * BAR_WIDTH,
                value,
                width=0.9 * BAR_WIDTH,
                facecolor=colour if name == "measured" else "none",
                edgecolor=colour,
                hatch=None if name == "measured" else "/////",
            )
            legend[name] = bar.patches[0]
            axes.bar_label(bar, fmt="%.2f", fontsize="x-small", rotation=90, padding=2)
    axes.set_xticks(range(len(DESIGNS)), [style.plain(d).replace(" ", "\n") for d in DESIGNS])
    axes.grid(visible=False, axis="x")
    axes.margins(y=0.2)
    axes.figure.legend(
        legend.values(), legend, ncols=4, loc="outside upper right", columnspacing=1, handlelength=1
    )


def _time(figure: Figure, record: Record) -> None:
    ours = {d: 1 / speed_up(record.headline(d), "sinf") for d in DESIGNS if d != "cheaper unit"}
    with suppress(NotMeasured):
        ours["cheaper unit"] = ours["__sinf"] / record.json("sfu/require-hopper")["max_speed_up"]
    axes = figure.add_subplot()
    study = {design: 1 / value for design, value in STUDY_SPEED.items()}
    _design_bars(axes, study, _simulated(record, time_ms), ours)
    axes.set_ylabel("Time (× sinf's)")


def _power(figure: Figure, record: Record) -> None:
    ours = {}
    with suppress(NotMeasured):
        library = record.energy_ratio("sinf", SCATTERED, "power_w")
        for design in (d for d in DESIGNS if d != "cheaper unit"):
            ours[design] = record.energy_ratio(design, SCATTERED, "power_w") / library
        least = record.json("sfu/require-hopper")["least_power_ratio"]
        ours["cheaper unit"] = ours["__sinf"] * least
    axes = figure.add_subplot()
    _design_bars(axes, STUDY_POWER, _simulated(record, power_w), ours)
    axes.set_ylabel("Power (× sinf's)")


def _front(figure: Figure, record: Record) -> None:
    sweep = record.points("degree-sweep", input=record.plotted_input())
    picked = [point.name for point in sweep if point.is_best]
    points = [
        point
        for point in sweep
        if (point.is_best or point.name not in picked)
        and point.parameters.get("reduction", "full") == "full"
        and point.family not in ("sincosf", "sincospif")
        and point.parameters.get("type") != "f16x2"
    ]
    speed.draw_front(figure.add_subplot(), points, "__sinf")


def _shares(figure: Figure, record: Record) -> None:
    points = record.points("sfu-share", input=record.plotted_input())
    axes = figure.add_subplot()
    speed.draw_speed_against(axes, [p for p in points if "sfu_share" in p.parameters], "sfu_share")
    axes.set(xlabel="Share of the samples on the SFU", xlim=(0, 1.05))
    axes.legend(loc="upper right")


def _degrees(figure: Figure, record: Record) -> None:
    axes = figure.add_subplot()
    lines.draw_error_against(axes, record.points("remez-against-classical"))
    axes.legend(loc="lower left")


def write_paper_figures(record: Record, folder: Path) -> None:
    drawings: dict[str, tuple[Callable[[Figure, Record], None], float, float]] = {
        "polynomials": (_polynomials, COLUMN_INCHES, 2.5),
        "degrees": (_degrees, COLUMN_INCHES, 1.8),
        "front": (_front, PAGE_INCHES, 2.6),
        "shares": (_shares, COLUMN_INCHES, 2.0),
        "time": (_time, COLUMN_INCHES, 1.9),
        "power": (_power, COLUMN_INCHES, 1.9),
    }
    with style.styled({"font.size": 7.5, "lines.markersize": 3.5, "lines.linewidth": 1}):
        for name, (draw, width_inches, height_inches) in drawings.items():
            figure = Figure(figsize=(width_inches, height_inches))
            draw(figure, record)
            style.save(figure, folder, name)


def write_readme_figure(record: Record, file: Path) -> None:
    with style.styled():
        figure = Figure(figsize=(7.2, 3.3))
        _front(figure, record)
        figure.savefig(file, dpi=120)
