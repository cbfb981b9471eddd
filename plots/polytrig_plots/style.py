"""One look for every figure. Series differ in colour and in marker, so they survive grey print."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

# Okabe and Ito's palette for colour-blind readers, with grey for its hard-to-see yellow.
BLUE, GREEN, ORANGE, SKY, PURPLE = "#0072B2", "#009E73", "#E69F00", "#56B4E9", "#CC79A7"
VERMILION, BLACK, GREY = "#D55E00", "#000000", "#808080"
# There are more families than that, so darker colours fill the gaps.
INDIGO, ROSE, OLIVE, WINE, BROWN = "#332288", "#CC6677", "#999933", "#882255", "#8C510A"
SPARE_COLOURS = (BLUE, GREEN, ORANGE, PURPLE, SKY, INDIGO, ROSE, OLIVE, BROWN, GREY)
MARKERS = ("o", "^", "s", "P", "X", "v", "<", ">", "h")
# Dashes are kept for what is modelled.
LINES = ("-", ":", "-.")

RC: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.formatter.limits": (-3, 5),
    "axes.formatter.use_mathtext": True,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "figure.constrained_layout.use": True,
    "figure.titlesize": "medium",
    "font.size": 9,
    "grid.color": "#e4e4e4",
    "grid.linewidth": 0.6,
    "legend.fontsize": "small",
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 5,
    "pdf.fonttype": 42,
    "savefig.dpi": 150,
    "text.parse_math": True,
    "text.usetex": False,
}

MAX_LABEL_CHARACTERS = 60


@dataclass(frozen=True)
class Look:
    colour: str
    marker: str
    line: str = "-"


FAMILY_LOOKS = {
    "sinf": Look(BLACK, "s"),
    "original": Look(BLACK, "s"),
    "sincosf": Look(GREY, "h"),
    "sincospif": Look(OLIVE, "p"),
    "__sinf": Look(VERMILION, "D"),
    "poly": Look(BLUE, "o"),
    "poly16": Look(INDIGO, "<"),
    "mix": Look(GREEN, "^"),
    "table": Look(ORANGE, "v"),
    "table16": Look(SKY, "P"),
    "__sinf+table": Look(BROWN, ">"),
    "__sinf+table16": Look(PURPLE, "X"),
    "__sinf+poly16": Look(ROSE, "d"),
    "within": Look(PURPLE, "X"),
    "unit": Look(INDIGO, "v"),
    "best": Look(WINE, "*"),
    "remez": Look(BLUE, "o"),
    "chebyshev": Look(GREEN, "^"),
    "taylor": Look(ORANGE, "v"),
}


def look_of(family: str) -> Look:
    """It depends on the name alone, so a family looks the same in every figure and every run."""
    number = zlib.crc32(family.encode(errors="replace"))
    spare = Look(SPARE_COLOURS[number % len(SPARE_COLOURS)], MARKERS[number % len(MARKERS)])
    return FAMILY_LOOKS.get(family, spare)


def looks_for(families: Sequence[str]) -> list[Look]:
    """A look for each series. Those of one colour differ in their markers and their lines."""
    looks: list[Look] = []
    for usual in map(look_of, families):
        earlier = sum(look.colour == usual.colour for look in looks)
        markers = [usual.marker, *(marker for marker in MARKERS if marker != usual.marker)]
        marker, line = markers[earlier % len(markers)], LINES[earlier % len(LINES)]
        looks.append(Look(usual.colour, marker, line))
    return looks


def plain(text: str, limit: int = MAX_LABEL_CHARACTERS) -> str:
    """`text` on one line, in a form that matplotlib shows as it is.

    Dollars would start a formula, and a legend would drop __sinf for its underscore.
    """
    line = "".join(character if character.isprintable() else " " for character in text)
    if len(line) > limit:
        line = f"{line[: limit // 2]}…{line[-limit // 2 :]}"
    return ("\N{ZERO WIDTH SPACE}" if line.startswith("_") else "") + line.replace("$", r"\$")


@contextmanager
def styled(overrides: dict[Any, Any] | None = None) -> Iterator[None]:
    """Figures take the style when they are made, drawn and saved inside this context."""
    with matplotlib.rc_context({**RC, **(overrides or {})}):
        yield


def save(figure: Figure, folder: Path, name: str) -> None:
    """Writes NAME.pdf and NAME.png. The same figure gives the same bytes."""
    figure.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
    figure.savefig(folder / f"{name}.png")
