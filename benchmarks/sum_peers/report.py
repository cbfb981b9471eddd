"""The benchmark's record, and its tables in Markdown."""

import datetime
import importlib.metadata
import subprocess
from pathlib import Path
from typing import Any

from sum_peers.problems import Problem

Fields = dict[str, Any]

RECORD_FORMAT = 1
PACKAGES = ("torch", "triton", "pykeops", "cupy-cuda12x", "cupy-cuda13x")


def _output_of(*command: str) -> str:
    try:
        done = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True)
    except OSError:
        return ""
    return done.stdout.strip()


def new_record(rounds: int, energy_seconds: float) -> Fields:
    find = importlib.metadata.distributions
    return {
        "format": RECORD_FORMAT,
        "date": datetime.datetime.now(datetime.timezone.utc).isoformat(timespec="seconds"),
        "commit": _output_of("git", "describe", "--always", "--dirty", "--exclude=*"),
        "device": _output_of("nvidia-smi", "--query-gpu=name", "--format=csv,noheader"),
        "driver": _output_of("nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"),
        "packages": {name: found.version for name in PACKAGES for found in find(name=name)},
        "rounds": rounds,
        "energy_seconds": energy_seconds,
        "problems": [],
    }


def problem_record(problem: Problem, contenders: dict[str, Fields]) -> Fields:
    pairs = problem.voxels * problem.samples
    for fields in contenders.values():
        if "failure" not in fields:
            fields["gigapairs_per_s"] = pairs / fields["ms"] / 1e6
        if "watts" in fields:
            fields["pj_per_pair"] = fields["watts"] * fields["sustained_ms"] * 1e9 / pairs
    targets = []
    for target in problem.targets:
        ours = contenders.get(f"polytrig {target.tolerance:.0e}", {})
        peer = contenders.get(target.peer or "", {})
        targets.append(dict(vars(target)))
        if "gigapairs_per_s" in ours:
            targets[-1]["keeps_tolerance"] = ours["error"] <= target.tolerance
            if "gigapairs_per_s" in peer:
                targets[-1]["speed"] = peer["ms"] / ours["ms"]
    described = {name: value for name, value in vars(problem).items() if name != "other_peers"}
    return {**described, "targets": targets, "contenders": contenders}


def _cell(fields: Fields, name: str, style: str) -> str:
    return "" if fields.get(name) is None else format(fields[name], style)


def _last_line(failure: str) -> str:
    return failure.strip().splitlines()[-1]


def contenders_table(problem: Fields) -> str:
    lines = [
        "{name}: {terms} terms, {columns} columns, {voxels:,} voxels, {samples:,} samples\n".format(
            **problem
        ),
        "| Contender | ms | G pairs/s | Error | W | pJ a pair | Plan, ms | MB | Setting |",
        "|---|--:|--:|--:|--:|--:|--:|--:|---|",
    ]
    columns = {"ms": ".3f", "gigapairs_per_s": ",.0f", "error": ".1e", "watts": ".0f"}
    columns |= {"pj_per_pair": ".0f", "plan_ms": ".1f", "plan_megabytes": ".0f"}
    for name, fields in problem["contenders"].items():
        if "failure" in fields:
            lines.append(
                f"| {name} |{' |' * len(columns)} failed: {_last_line(fields['failure'])} |"
            )
            continue
        cells = " | ".join(_cell(fields, *column) for column in columns.items())
        lost = sum("failure" in trial for trial in fields.get("settings", {}).values())
        note = f" ({lost} of {len(fields['settings'])} settings did not run)" if lost else ""
        if "energy_failure" in fields:
            note += f" (no energy: {_last_line(fields['energy_failure'])})"
        lines.append(f"| {name} | {cells} | {fields['setting']}{note} |")
    return "\n".join(lines) + "\n"


def verdict(target: Fields) -> str:
    if target.get("keeps_tolerance") is False:
        return "breaks its tolerance"
    if "speed" not in target:
        return "not compared" if "keeps_tolerance" in target else "not measured"
    if target["must_reach"] is None:
        return "no target"
    if target["speed"] < target["must_reach"]:
        return "missed"
    return "goal met" if target["speed"] >= target["goal"] else "met"


def targets_table(record: Fields) -> str:
    lines = [
        "| Problem | Tolerance | Peer | Speed | Must reach | Goal | |",
        "|---|--:|---|--:|--:|--:|---|",
    ]
    for problem in record["problems"]:
        for target in problem["targets"]:
            cells = [problem["name"], f"{target['tolerance']:.0e}", target["peer"] or ""]
            cells += [_cell(target, name, ".2f") for name in ("speed", "must_reach", "goal")]
            lines.append(f"| {' | '.join(cells)} | {verdict(target)} |")
    return "\n".join(lines)
