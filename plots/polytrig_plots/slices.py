"""A plane of a sum's result, and of a method's error in it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from numpy.typing import NDArray

from polytrig_plots.results import ResultsError

# A plane is an image of an object if at least this fraction of it is brighter than a tenth of its
# peak. A point-spread function, such as Parboil's Q, is far darker and needs a logarithmic scale.
MIN_BRIGHT_PART = 0.05
MAX_DECADES = 4
# A few values near a zero should not stretch the scale.
DARKEST_PART = 0.02


@dataclass(frozen=True)
class Slice:
    magnitude: NDArray[np.float64]  # |Q| of the float64 reference.
    error: NDArray[np.float64]  # |Q - reference|

    @property
    def peak(self) -> float:
        return _largest(self.magnitude)

    @property
    def is_image(self) -> bool:
        return bool(np.mean(self.magnitude > self.peak / 10) >= MIN_BRIGHT_PART)


def load_slice(path: Path) -> Slice:
    try:
        planes = np.array(np.load(path, mmap_mode="r", allow_pickle=False), dtype=np.float64)
    except (EOFError, OSError, TypeError, ValueError) as error:
        raise ResultsError(f"cannot read the slice {path}: {error}") from error
    if planes.ndim != 3 or len(planes) != 2 or planes.size == 0:
        raise ResultsError(f"{path} has the shape {planes.shape}, and a slice has two planes")
    return Slice(planes[0], planes[1])


def draw_magnitude(axes: Axes, plane: Slice) -> None:
    """An image is shown in linear grey, as a scanner shows it."""
    values = plane.magnitude / plane.peak
    if plane.is_image:
        _draw_plane(axes, values, Normalize(0, 1), "gray", "Magnitude / peak")
    else:
        _draw_logarithms(axes, values, "cividis", "Magnitude / peak")


def draw_error_map(axes: Axes, plane: Slice) -> None:
    _draw_logarithms(axes, plane.error / plane.peak, "magma", "|error| / peak")


def _largest(values: NDArray[np.float64]) -> float:
    return float(values[np.isfinite(values)].max(initial=0)) or 1


def _draw_logarithms(axes: Axes, values: NDArray[np.float64], colours: str, label: str) -> None:
    top = _largest(values)
    darkest = float(np.quantile(np.nan_to_num(values, nan=top, posinf=top), DARKEST_PART))
    floor = min(max(darkest, top / 10**MAX_DECADES), top / 2)
    _draw_plane(axes, np.maximum(values, floor), LogNorm(floor, top), colours, label)


def _draw_plane(
    axes: Axes, values: NDArray[np.float64], scale: Normalize, colours: str, label: str
) -> None:
    image = axes.imshow(values, norm=scale, cmap=colours, origin="lower", interpolation="nearest")
    extend = "min" if isinstance(scale, LogNorm) else "neither"
    axes.figure.colorbar(image, cax=axes.inset_axes((1.04, 0, 0.05, 1)), label=label, extend=extend)
    axes.grid(visible=False)
    axes.set(xlabel="x (voxels)", ylabel="y (voxels)")
