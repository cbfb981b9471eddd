"""The error of a fitted polynomial over its range."""

from matplotlib.axes import Axes

from polytrig_plots.results import Point
from polytrig_plots.style import GREY, VERMILION, look_of, plain


def draw_error_curve(axes: Axes, point: Point, label: str | None = None) -> None:
    """The curve and its extrema. Those of a minimax polynomial all touch the dotted lines."""
    if point.curve is None:
        raise ValueError("the point has no curve; set `curve = true` in the config")
    error = next(iter(point.errors.values()), None)
    modelled = error is not None and error.modelled
    extrema = list(zip(point.extrema.x, point.extrema.error, strict=True)) if point.extrema else []
    # The curve's samples may miss a narrow peak, so it is drawn through the extrema too.
    samples = sorted([*zip(point.curve.x, point.curve.error, strict=True), *extrema])
    axes.plot(
        [x for x, _ in samples],
        [y for _, y in samples],
        color=look_of(point.series).colour,
        linestyle="--" if modelled else "-",
        label=plain(label or point.name) + (" (modelled)" if modelled else ""),
    )
    if point.extrema:
        axes.scatter(point.extrema.x, point.extrema.error, s=12, color=VERMILION, zorder=3)
    if error:
        for level in (-error.median, error.median):
            axes.axhline(level, color=GREY, linestyle=":", linewidth=0.8)
    axes.ticklabel_format(axis="y", scilimits=(-2, 3))
    axes.set(xlabel="x", ylabel="Relative error" if "max_rel" in point.errors else "Error")
