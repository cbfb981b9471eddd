"""Names beside the points of a scatter plot, placed so that they cover no point or other name."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Annotation, Text
from numpy.typing import NDArray

from polytrig_plots.style import plain

# In typographic points. Past the first distance, a thin line leads from the name to its point.
DISTANCES = (5, 13, 20, 29, 40, 54)
MARKER_RADIUS = 3.5
# Of the ring around a point that fails.
RING_RADIUS = 5.25
# In order of preference. The upper left of a point on a front is always free.
DIRECTIONS_DEGREES = (135, 90, 0, 180, 270, 45, 315, 225, 112, 68, 248, 292)
MAX_NAME_CHARACTERS = 50

Place = tuple[float, float]
Array = NDArray[np.float64]


@dataclass(frozen=True)
class Label:
    text: str
    place: Place
    colour: str
    has_ring: bool = False


def _offsets(half_size: Array, gap: float) -> Array:
    """Where the centre of a name may be, as seen from its point. The nearest places come first."""
    angles = np.radians(DIRECTIONS_DEGREES)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    to_edge = half_size * directions / np.abs(directions).max(axis=1, keepdims=True)
    return np.concatenate([(distance + gap) * directions + to_edge for distance in DISTANCES])


class _Placer(Artist):
    """Moves the names while the figure is drawn, since only then is the size of the axes known."""

    def __init__(
        self, axes: Axes, names: dict[Annotation, Label], markers: Sequence[Place]
    ) -> None:
        super().__init__()
        self._host, self._names, self._markers = axes, names, markers
        self.set_zorder(0)
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        axes = self._host
        pixel = 72 / axes.figure.dpi
        lower_left, upper_right = pixel * axes.bbox.get_points()
        # What must stay visible is a list of boxes, each with its centre and half its size.
        centres = list(pixel * axes.transData.transform(self._markers))
        halves = [np.full(2, MARKER_RADIUS)] * len(centres)
        for text in (text for text in axes.texts if text not in self._names):
            low, high = pixel * text.get_window_extent(renderer).get_points()
            centres.append((low + high) / 2)
            halves.append((high - low) / 2)

        for name, label in self._names.items():
            low, high = pixel * Text.get_window_extent(name, renderer).get_points()
            half = (high - low) / 2 + (1, 0)
            offsets = _offsets(half, RING_RADIUS - MARKER_RADIUS if label.has_ring else 0)
            places = pixel * axes.transData.transform(name.xy) + offsets
            overlaps = np.abs(places[:, None] - centres) < half + halves
            outside = (places - half < lower_left) | (places + half > upper_right)
            clashes = np.where(outside.any(axis=1), np.inf, overlaps.all(axis=2).sum(axis=1))
            best = int(clashes.argmin())
            name.xyann = tuple(offsets[best])
            if name.arrow_patch:
                name.arrow_patch.set_visible(best >= len(DIRECTIONS_DEGREES))
            centres.append(places[best])
            halves.append(half)


def draw_labels(axes: Axes, labels: Sequence[Label], markers: Sequence[Place]) -> None:
    """Earlier labels get the better places. `markers` are all the points that must stay visible."""
    names = [
        axes.annotate(
            plain(label.text, MAX_NAME_CHARACTERS),
            label.place,
            xytext=(0, 0),
            textcoords="offset points",
            ha="center",
            va="center",
            color=label.colour,
            fontsize="x-small",
            in_layout=False,
            arrowprops={
                "arrowstyle": "-",
                "color": label.colour,
                "linewidth": 0.4,
                "shrinkA": 0,
                "shrinkB": MARKER_RADIUS,
            },
            # A pale ground keeps a baseline's dots from striking the name out.
            bbox={"boxstyle": "square,pad=0.05", "color": "white", "alpha": 0.7, "linewidth": 0},
        )
        for label in labels
    ]
    if names:
        axes.add_artist(_Placer(axes, dict(zip(names, labels, strict=True)), markers))
