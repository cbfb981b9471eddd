"""Tables and facts of the Fourier sum, from the records of benchmarks/sum_against_peers.py.

sum-peers.json has its usual problems, sum-scaling.json its large ones, and sum-small.json its
small ones.
"""

from collections.abc import Iterator
from typing import Any

from generator.record import Record, scientific

Fields = dict[str, Any]

PEER_NAMES = {
    "sincosf": "`__sincosf` kernel",
    "sincosf-double-phases": "`__sincosf` kernel, double phases",
    "sincospi": "Double `sincospi` kernel",
    "triton-halves": "Triton, halves",
    "triton-split-halves": "Triton, split halves",
}
FRAMEWORKS = {"pytorch": "PyTorch", "pykeops": "PyKeOps"}


def _rows(record: Record, name: str) -> Iterator[tuple[Fields, Fields, Fields]]:
    """Each problem and target on which polytrig ran, with its measurements."""
    for problem in record.json(name)["problems"]:
        for target in problem["targets"]:
            if "keeps_tolerance" in target:
                yield problem, target, problem["contenders"][f"polytrig {target['tolerance']:.0e}"]


def _title(problem: Fields) -> str:
    notes = {
        "the real scan": problem["file"],
        "complex128": problem["weights"] == "complex128",
        f"{problem['turns']:,} turns": problem["turns"] > 1000,
    }
    sizes = f"{problem['terms']}, {problem['columns']}"
    return ", ".join([sizes, *(note for note, applies in notes.items() if applies)])


def _ratio(numerator: Fields, denominator: Fields, quantity: str, style: str) -> str:
    is_measured = quantity in numerator and quantity in denominator
    return format(numerator[quantity] / denominator[quantity], style) if is_measured else ""


def peers_table(record: Record) -> list[list[str]]:
    heading = ["Terms, columns", "Tolerance", "Error", "G pairs/s", "Peer", "Its error"]
    rows = [heading + ["Speed", "Energy"] + [f"vs {title}" for title in FRAMEWORKS.values()]]
    for problem, target, ours in _rows(record, "sum-peers"):
        peer, *frameworks = (
            problem["contenders"].get(n, {}) for n in (target["peer"], *FRAMEWORKS)
        )
        rows.append(
            [
                _title(problem),
                scientific(target["tolerance"], 1),
                scientific(ours["error"]),
                f"{ours['gigapairs_per_s']:,.0f}",
                PEER_NAMES[target["peer"]],
                scientific(peer["error"]) if "error" in peer else "",
                _ratio(ours, peer, "gigapairs_per_s", ".2f"),
                _ratio(ours, peer, "pj_per_pair", ".2f"),
                *(_ratio(ours, other, "gigapairs_per_s", ".1f") for other in frameworks),
            ]
        )
    return rows


def headline_table(record: Record) -> list[list[str]]:
    """The rows with several columns, which are those of real reconstructions."""
    heading, *rows = peers_table(record)
    columns = [problem["columns"] for problem, _, _ in _rows(record, "sum-peers")]
    kept = [heading, *(row for row, count in zip(rows, columns, strict=True) if count > 1)]
    shown = [i for i, name in enumerate(heading) if name not in ("G pairs/s", "Energy")]
    return [[row[i] for i in shown] for row in kept]


def scaling_table(record: Record) -> list[list[str]]:
    rows = [["Terms, columns", "Voxels", "Samples", "Tolerance", "Error", "ms", "ps a pair", "MB"]]
    for problem, target, ours in _rows(record, "sum-scaling"):
        steady_ms = ours.get("sustained_ms") or ours["ms"]
        rows.append(
            [
                _title(problem),
                f"{problem['voxels']:,}",
                f"{problem['samples']:,}",
                scientific(target["tolerance"], 1),
                scientific(ours["error"]),
                f"{steady_ms:,.1f}",
                f"{1e9 * steady_ms / (problem['voxels'] * problem['samples']):.2f}",
                f"{ours['plan_megabytes']:,.0f}",
            ]
        )
    return rows


def small_table(record: Record) -> list[list[str]]:
    rows = [["Terms, columns", "Voxels", "Samples", "Error", "µs", "Peer", "Its µs", "Speed"]]
    for problem, target, ours in _rows(record, "sum-small"):
        peer = problem["contenders"].get(target["peer"], {})
        rows.append(
            [
                _title(problem),
                f"{problem['voxels']:,}",
                f"{problem['samples']:,}",
                scientific(ours["error"]),
                f"{1000 * ours['ms']:.0f}",
                PEER_NAMES[target["peer"]],
                f"{1000 * peer['ms']:.0f}" if "ms" in peer else "",
                _ratio(ours, peer, "gigapairs_per_s", ".2f"),
            ]
        )
    return rows


def sum_facts(record: Record) -> Iterator[tuple[str, str]]:
    """Such as sum-4x8-1e-3-speed, over that row's peer, and sum-4x8-1e-3-over-pykeops."""
    yield "sum-device", record.json("sum-peers")["device"]
    targets = (target for _, target, _ in _rows(record, "sum-peers"))
    if speeds := [target["speed"] for target in targets if "speed" in target]:
        yield "sum-least-speed", f"{min(speeds):.1f}"
        yield "sum-most-speed", f"{max(speeds):.1f}"
    for problem, target, ours in _rows(record, "sum-peers"):
        row = f"sum-{problem['name']}-{scientific(target['tolerance'], 1)}"
        if "speed" in target:
            yield f"{row}-speed", f"{target['speed']:.2f}"
        if problem["file"]:
            for size in ("voxels", "samples"):
                yield f"sum-{problem['name']}-{size}", f"{problem[size]:,}"
        yield f"{row}-error", scientific(ours["error"])
        if "error" in (peer := problem["contenders"].get(target["peer"], {})):
            yield f"{row}-peer-error", scientific(peer["error"])
        for name in FRAMEWORKS:
            if speed := _ratio(ours, problem["contenders"].get(name, {}), "gigapairs_per_s", ".0f"):
                yield f"{row}-over-{name}", speed


def small_sum_facts(record: Record) -> Iterator[tuple[str, str]]:
    """Such as sum-4x8-small-speed."""
    for problem, target, _ in _rows(record, "sum-small"):
        if "speed" in target:
            yield f"sum-{problem['name']}-speed", f"{target['speed']:.2f}"
