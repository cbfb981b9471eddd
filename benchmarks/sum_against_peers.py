"""Times polytrig.FourierSum on a GPU beside tuned kernels in CUDA C, Triton, PyTorch and PyKeOps.

It needs PyTorch, Triton, CuPy and nvidia-ml-py; PyKeOps is left out if it is not installed.
Each peer tries its settings and keeps the fastest. polytrig makes its own choice, with no tuning.
Then all take turns for several rounds, and each one's median counts. All that depends on the
weights is timed; what depends only on x and k is not. Errors are against float64, on 1,024 voxels.

Exits 1 if polytrig failed or broke a tolerance. A missed speed is only reported.
"""

import argparse
import dataclasses
import importlib.util
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from sum_peers import report
from sum_peers.problems import LARGE_PROBLEMS, PROBLEMS, SMALL_PROBLEMS, Problem
from sum_peers.report import Fields
from sum_peers.worker import Worker, WorkerError

ROOT = Path(__file__).resolve().parents[1]
ALL_PROBLEMS = PROBLEMS + LARGE_PROBLEMS + SMALL_PROBLEMS
# Past its time to compile, a worker has this long to start and to finish the setting in hand.
GRACE_S = 45


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    usual, known = ([problem.name for problem in group] for group in (PROBLEMS, ALL_PROBLEMS))
    default = f"default: {' '.join(usual)}"
    add("--problems", nargs="+", choices=known, default=usual, help=default)
    families = ["sincos", "triton", "pytorch", "pykeops"]
    add("--peers", nargs="*", choices=families, default=families, help="default: all; or none")
    add("--methods", nargs="+", default=[], help="also time polytrig with each of these methods")
    add("--voxels", type=int, help="in place of the size of each synthetic problem")
    add("--samples", type=int, help="likewise")
    add("--rounds", type=int, default=7, help="default: 7")
    add("--energy-seconds", type=float, default=0.5, help="for each contender; 0 measures none")
    add("--compile-seconds", type=float, default=60, help="then a peer tries no more settings")
    shared = os.environ.get("POLYTRIG_SHARED_DIR", ROOT.parent / "shared")
    add("--shared", type=Path, default=shared, help="the folder that holds mri/")
    add("-o", "--output", type=Path, help="the JSON record, written again after each problem")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if "pykeops" in options.peers and not importlib.util.find_spec("pykeops"):
        print("PyKeOps is not installed, and is left out.", file=sys.stderr)
        options.peers = [peer for peer in options.peers if peer != "pykeops"]
    return options


def chosen_problems(options: argparse.Namespace) -> list[Problem]:
    sizes = {name: size for name in ("voxels", "samples") if (size := getattr(options, name))}
    problems = []
    for problem in (p for p in ALL_PROBLEMS if p.name in options.problems):
        if not problem.file:
            problems.append(dataclasses.replace(problem, **sizes))
        elif (options.shared / problem.file).exists():
            problems.append(problem)
        else:
            print(f"{options.shared / problem.file} is absent, and is left out.", file=sys.stderr)
    return problems


def compile_all(workers: list[Worker], options: argparse.Namespace) -> dict[Worker, str]:
    """Returns why each worker that failed did so."""
    for worker in workers:
        if worker.peer == "polytrig":
            worker.ask("compile", options.methods)
        else:
            worker.ask("compile", worker.peer, options.compile_seconds)
    deadline = time.monotonic() + options.compile_seconds + GRACE_S
    failures = {}
    for worker in workers:
        try:
            worker.answer(deadline - time.monotonic())
        except WorkerError as error:
            failures[worker] = str(error)
    return failures


def measure(workers: list[Worker], options: argparse.Namespace) -> dict[str, Fields]:
    """One worker at a time has the GPU."""
    contenders: dict[str, Fields] = {}
    owners: dict[str, Worker] = {}

    def attempt(worker: Worker, fields: Fields, failure_field: str, *request: Any) -> Any:
        try:
            worker.ask(*request)
            return worker.answer(options.compile_seconds + options.energy_seconds + GRACE_S)
        except WorkerError as error:
            fields[failure_field] = str(error)
            return None

    def working() -> list[str]:
        return [name for name, fields in contenders.items() if "failure" not in fields]

    for worker in workers:
        failed: Fields = {}
        chosen = attempt(worker, failed, "failure", "choose") or {worker.peer: failed}
        contenders |= chosen
        owners |= dict.fromkeys(chosen, worker)

    for index in range(options.rounds):
        for name in working()[:: -1 if index % 2 else 1]:  # Heat favours whoever goes first.
            if ms := attempt(owners[name], contenders[name], "failure", "time", name):
                contenders[name].setdefault("rounds_ms", []).append(ms)
                contenders[name]["ms"] = statistics.median(contenders[name]["rounds_ms"])

    for name in working() if options.energy_seconds > 0 else []:
        request = "power", name, options.energy_seconds
        contenders[name] |= (
            attempt(owners[name], contenders[name], "energy_failure", *request) or {}
        )
    return contenders


def main() -> int:
    options = parse_arguments()
    record = report.new_record(options.rounds, options.energy_seconds)
    if options.output:
        options.output.write_text(json.dumps(record))  # A bad path fails before the long part.
    scratch = tempfile.TemporaryDirectory()
    workers = {
        problem: [
            Worker(problem, peer, options.shared, Path(scratch.name))
            for peer in ("polytrig", *problem.peers)
            if peer.startswith(("polytrig", *options.peers))
        ]
        for problem in chosen_problems(options)
    }
    everyone = [worker for group in workers.values() for worker in group]
    try:
        start = time.monotonic()
        failures = compile_all(everyone, options)
        print(f"Compiling took {time.monotonic() - start:.0f} s.", file=sys.stderr)
        for problem, group in workers.items():
            contenders = measure([worker for worker in group if worker not in failures], options)
            contenders |= {w.peer: {"failure": failures[w]} for w in group if w in failures}
            record["problems"].append(report.problem_record(problem, contenders))
            print(report.contenders_table(record["problems"][-1]), flush=True)
            if options.output:
                options.output.write_text(json.dumps(record, indent=1) + "\n")
    finally:
        for worker in everyone:
            worker.dismiss()
        deadline = time.monotonic() + 10
        for worker in everyone:
            worker.stop(max(0, deadline - time.monotonic()))
        scratch.cleanup()
    print(report.targets_table(record))
    targets = [target for problem in record["problems"] for target in problem["targets"]]
    return 0 if all(target.get("keeps_tolerance") for target in targets) else 1


if __name__ == "__main__":
    sys.exit(main())
