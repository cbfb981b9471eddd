#!/usr/bin/env python3
"""Generates functions of doubles, and sets each proved error beside the largest that was seen.

It needs no GPU. Exits 1 if a sample broke a proved bound.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]

# A function, the metric and size of its budget, and its range if it has one.
REQUESTS = [
    ("sin", "abs", 1e-9, "-100:100"),
    ("sin", "ulp", 2, "-100:100"),
    ("exp", "rel", 1e-12, "-20:20"),
    ("log", "abs", 1e-9, "0.001:10"),
    ("atan2", "abs", 1e-9, None),
    ("erf", "abs", 1e-9, None),
]
BUDGET_OPTIONS = {"abs": "--max-error", "rel": "--max-rel-error", "ulp": "--max-ulp"}


def prove(
    program: Path, function: str, metric: str, budget: float, domain: str | None
) -> dict[str, Any]:
    command = [str(program), "generate", function, BUDGET_OPTIONS[metric], str(budget)]
    command += ["--type", "f64", "--device", "cpu", "--json"]
    command += ["--range", domain] if domain else []
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([*command, "-o", f"{folder}/f.h"], stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        sys.exit(done.returncode)
    report = json.loads(done.stdout)
    return {
        "function": function,
        "metric": metric,
        "budget": budget,
        "range": domain,
        **{key: report[key] for key in ("operations", "check", "proved_error", "inputs")},
        "seen_error": report[f"sampled_{metric}_error"],
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "polytrig")
    parser.add_argument("-o", "--output", type=Path, help="also write the figures as JSON")
    arguments = parser.parse_args()

    rows = [prove(arguments.program.resolve(), *request) for request in REQUESTS]
    print("Function  Metric  Budget      Proved        Seen")
    for row in rows:
        print("{function:<9} {metric:<6} {budget:>7g}".format(**row), end=" ")
        print("{proved_error:>11.5g} {seen_error:>11.5g}".format(**row))
    if arguments.output:
        arguments.output.write_text(json.dumps({"format": 1, "results": rows}, indent=2) + "\n")
    return 0 if all(row["seen_error"] <= row["proved_error"] for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
