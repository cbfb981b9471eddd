"""Tables and facts of generated functions: alone, proved, and in the example kernels."""

from collections.abc import Iterator

from polytrig_plots.results import Point

from generator.record import Record, error, scientific, speed_up

EXAMPLE_TITLES = {
    "hologram": "Hologram",
    "rope": "Rotary, long",
    "rope-short": "Rotary, short",
    "panels": "Panels: `atan2`, `log`",
}
EXAMPLE_BUDGET = 1e-4


def proofs_table(record: Record) -> list[list[str]]:
    rows = [["Function", "Range", "Budget", "Proved", "Seen"]]
    for row in record.json("proofs")["results"]:
        budget, *errors = (row[key] for key in ("budget", "proved_error", "seen_error"))
        if row["metric"] == "ulp":
            cells = [f"{budget:g} ULP", *(f"{value:.3f}" for value in errors)]
        else:
            kind = " rel." if row["metric"] == "rel" else ""
            cells = [scientific(budget, 1) + kind, *(scientific(value, 4) for value in errors)]
        rows.append(
            [f"`{row['function']}`", f"`{row['range']}`" if row["range"] else "All", *cells]
        )
    return rows


def proof_facts(record: Record) -> Iterator[tuple[str, str]]:
    rows = record.json("proofs")["results"]
    for name, is_absolute in (("absolute", True), ("other", False)):
        chosen = [row for row in rows if (row["metric"] == "abs") == is_absolute]
        slack = max(row["proved_error"] / row["seen_error"] - 1 for row in chosen)
        yield f"proof-{name}-slack-percent", f"{100 * slack:.{1 if slack < 0.1 else 0}f}"


def fastest_within_budget(points: list[Point]) -> Point:
    kept = (point for point in points if error(point) <= EXAMPLE_BUDGET)
    return max(kept, key=lambda point: speed_up(point, "original"))


def flag_table(record: Record) -> list[list[str]]:
    """Each cell is a speed and an error. A kernel or a method that was not measured is left out."""

    def cell(points: list[Point]) -> str:
        return "".join(f"{speed_up(p, 'original'):.2f} / {scientific(error(p))}" for p in points)

    record.point("hologram", method="original")
    rows = [["Kernel", "`--use_fast_math`", "`__sinf`", "Fastest within 1e-4"]]
    for name, title in EXAMPLE_TITLES.items():
        if points := record.points(name):
            rivals = (record.points(name, method=method) for method in ("fast_math", "__sinf"))
            rows.append([title, *map(cell, rivals), cell([fastest_within_budget(points)])])
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return [list(row) for row in zip(*columns, strict=True)]


def example_facts(record: Record) -> Iterator[tuple[str, str]]:
    for name in ("hologram", "rope", "rope-short"):
        intrinsic = record.point(name, method="__sinf")
        ours = fastest_within_budget(record.points(name))
        yield f"{name}-sfu-speed", f"{speed_up(intrinsic, 'original'):.2f}"
        yield f"{name}-sfu-error", scientific(error(intrinsic))
        yield f"{name}-speed", f"{speed_up(ours, 'original'):.2f}"
    polynomial = fastest_within_budget(record.points("hologram", method="poly"))
    yield "hologram-poly-speed", f"{speed_up(polynomial, 'original'):.2f}"
    advised = record.point("panels", method="per_call+fast_math")
    yield "panels-over-flag", f"{speed_up(advised, 'fast_math'):.2f}"
