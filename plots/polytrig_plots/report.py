"""One HTML page that holds its figures, so that it can be copied or sent alone."""

import base64
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from importlib.resources import files
from pathlib import Path

from polytrig_plots.bars import QUANTITY_LABELS
from polytrig_plots.results import ERROR_LABELS, Point, Summary
from polytrig_plots.speed import SpeedScale
from polytrig_plots.sweep import value_text, varied_axes

PROVENANCE_SHOWN = ("driver", "compiler", "simulator", "sm_mhz", "version", "commit")


@dataclass
class Section:
    """One experiment on one device."""

    points: Sequence[Point]
    figures: dict[str, str] = field(default_factory=dict)  # Captions, by file name without suffix.
    notes: list[str] = field(default_factory=list)


def _number(value: Summary | None) -> str:
    if value is None:
        return ""
    text = f"{value.median:.4g}" if math.isfinite(value.median) else "not finite"
    if value.q3 > value.q1:
        text += f" ± {(value.q3 - value.q1) / 2:.1g}"
    if value.modelled or value.simulated:
        text += " (modelled)" if value.modelled else " (simulated)"
    return text


def _remarks(point: Point) -> str:
    remarks = list(point.flags)
    if point.status != "ok":
        remarks.append(f"{point.status}: {point.reason}")
    if point.fails:
        remarks.append("fails the tolerance")
    return ", ".join(remarks)


def table_of(points: Sequence[Point]) -> dict[str, list[str]]:
    """The cells of each column that has any, by its heading."""
    columns = {"Method": [point.title for point in points]}
    for axis in varied_axes(points):
        if axis != "method":
            columns[axis] = [value_text(point.parameters.get(axis, "")) for point in points]
    for quantity, heading in QUANTITY_LABELS.items():
        columns[heading] = [_number(point.quantities.get(quantity)) for point in points]
    for name in dict.fromkeys(name for point in points for name in point.baseline_ms):
        columns[f"Speed (× {name})"] = [_number(SpeedScale(name)(point)) for point in points]
    for kind, heading in ERROR_LABELS.items():
        columns[heading] = [_number(point.errors.get(kind)) for point in points]
    columns["Remarks"] = [_remarks(point) for point in points]
    return {heading: cells for heading, cells in columns.items() if any(cells)}


def _table_html(points: Sequence[Point]) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>\n"

    columns = table_of(points)
    body = "".join(row("td", cells) for cells in zip(*columns.values(), strict=True))
    return f'<div class="table"><table>\n{row("th", list(columns))}{body}</table></div>'


def _figure_html(folder: Path, name: str, caption: str) -> str:
    image = base64.b64encode((folder / f"{name}.png").read_bytes()).decode()
    return (
        f'<figure><img alt="{escape(caption)}" src="data:image/png;base64,{image}">'
        f'<figcaption><a href="{name}.pdf">PDF</a> · <a href="{name}.png">PNG</a></figcaption>'
        "</figure>"
    )


def _circumstances(points: Sequence[Point]) -> list[str]:
    """What all the points share, and where they were measured."""
    varied = varied_axes(points)
    fixed = {
        axis: value_text(value)
        for point in points
        for axis, value in point.parameters.items()
        if axis not in varied
    }
    made_by = {
        name: "/".join(sorted({str(p.provenance[name]) for p in points if name in p.provenance}))
        for name in PROVENANCE_SHOWN
    }
    return [
        " · ".join([opening, *(f"{name} {value}" for name, value in facts.items() if value)])
        for opening, facts in ((f"{len(points)} points", fixed), (points[0].device, made_by))
    ]


def _section_html(section: Section, folder: Path) -> str:
    first = section.points[0]
    lines = [*_circumstances(section.points), *section.notes]
    return "\n".join(
        [
            f"<h2>{escape(first.experiment)} ({escape(first.workload)})</h2>",
            f'<p class="quiet">{"<br>".join(map(escape, lines))}</p>',
            '<div class="figures">',
            *(_figure_html(folder, name, caption) for name, caption in section.figures.items()),
            "</div>",
            _table_html(section.points),
        ]
    )


def report_html(sections: Sequence[Section], folder: Path) -> str:
    """`folder` holds the figures."""
    style = files("polytrig_plots").joinpath("report.css").read_text(encoding="utf-8")
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>polytrig results</title>\n<style>\n{style}</style>\n<h1>polytrig results</h1>",
            '<p class="quiet">A value is a median, ± half the range between its quartiles; '
            "whiskers span that range. Everything is measured unless it is marked as modelled or "
            "simulated.</p>",
            *(_section_html(section, folder) for section in sections),
            "</html>\n",
        ]
    )
