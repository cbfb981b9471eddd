#!/usr/bin/env python3
"""Times `polytrig fit` and Sollya's `remez` as whole processes, turn by turn, on the same problems.

Sollya is asked only for the polynomial, to a quality of 1e-8 and at its default precision unless
the problem needs more. polytrig runs with its defaults, which converge to 1e-12. Outside the timed
runs, Sollya measures its own error, and its `fpminimax` is compared with `--format f32`.

With --prove, `polytrig fit --prove` is timed against `remez` followed by `supnorm`, which is asked
for the same 1e-6. Problems on which `supnorm` fails are left out of the mean.
"""

import argparse
import csv
import json
import math
import re
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOLLYA_QUALITY = 1e-8
PROOF_TOLERANCE = 1e-6
SOLLYA_DEFAULT_BITS = 165
SOLLYA_TIMEOUT_S = 60
# An fpminimax this much worse than plain rounding has failed, and would only flatter the mean.
FAILED_OVER_ROUNDING = 10


@dataclass(frozen=True)
class Problem:
    function: str
    lo: str
    hi: str
    powers: tuple[int, ...]
    relative: bool = False


BUILT_IN = [
    *(Problem("sin(x)", "0", "pi/3", tuple(range(1, top, 2))) for top in (6, 10, 14)),
    *(Problem("cos(pi*x)", "0", "1/2", tuple(range(0, top, 2))) for top in (5, 9, 13)),
    Problem("exp(x)", "0", "1", tuple(range(8)), relative=True),
    Problem("log(x)", "1", "2", tuple(range(11))),
    Problem("tan(x)", "0", "pi/4", tuple(range(1, 14, 2)), relative=True),
    Problem("1/(1+4*x^2)", "-1", "1", tuple(range(25))),
]


def read_problems(path: Path) -> list[Problem]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return [
            Problem(
                row["function"],
                row["lo"],
                row["hi"],
                tuple(map(int, row["powers"].split())),
                row["error_kind"] == "relative",
            )
            for row in csv.DictReader(file)
        ]


def polytrig_command(program: Path, problem: Problem) -> list[str]:
    powers = ",".join(map(str, problem.powers))
    command = [str(program), "fit", problem.function, "--range", f"{problem.lo}:{problem.hi}"]
    return [*command, "--powers", powers, "--json", *(["--relative"] if problem.relative else [])]


def sollya_script(
    problem: Problem, bits: int, *, f32: bool = False, measure: bool = False, prove: bool = False
) -> str:
    # Sollya stalls where all terms vanish, so such a range starts just above 0.
    lo = "2^-100" if problem.lo == "0" and problem.powers[0] > 0 else problem.lo
    span = f"[{lo};{problem.hi}]"
    # It is several times faster with pi as a number than as a symbol.
    f = "(" + re.sub(r"\bpi\b", f"round(pi,{bits},RN)", problem.function) + ")"
    complete = problem.powers == tuple(range(len(problem.powers)))
    basis = str(problem.powers[-1]) if complete else f"[|{','.join(map(str, problem.powers))}|]"
    kind = "relative" if problem.relative else "absolute"
    if f32:
        call = f"fpminimax({f},{basis},[|SG...|],{span},floating,{kind})"
    else:
        goal, weight = ("1", f"1/{f}") if problem.relative else (f, "1")
        call = f"remez({goal},{basis},{span},{weight},{SOLLYA_QUALITY})"
    error = f"p/{f}-1" if problem.relative else f"p-{f}"
    shown = f"dirtyinfnorm({error},{span})" if measure else "p"
    if prove:
        shown = f"sup(supnorm(p,{f},[{problem.lo};{problem.hi}],{kind},{PROOF_TOLERANCE}))"
    return f"prec={bits}!; verbosity=0!; p={call}; print({shown}); quit;"


def run(command: list[str], script: str = "") -> str:
    done = subprocess.run(command, input=script, capture_output=True, text=True, check=True)
    return done.stdout


def sollya_error(script: str) -> float:
    """NaN if Sollya fails."""
    try:
        return float(run(["timeout", str(SOLLYA_TIMEOUT_S), "sollya"], script).split()[-1])
    except (subprocess.CalledProcessError, ValueError, IndexError):
        return math.nan


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def elapsed_ms(clock: Callable[[], float], command: list[str], script: str = "") -> float:
    start = clock()
    run(command, script)
    return 1e3 * (clock() - start)


def label_of(problem: Problem) -> str:
    return f"{problem.function} on {problem.lo}:{problem.hi}, {len(problem.powers)} terms"


def sollya_bits(problem: Problem, error: float, *, prove: bool) -> int | None:
    """The least precision at which Sollya finds the optimum, or proves it."""
    tolerance = 10 * SOLLYA_QUALITY + (PROOF_TOLERANCE if prove else 0)
    for bits in (SOLLYA_DEFAULT_BITS, 256, 512):
        theirs = sollya_error(sollya_script(problem, bits, measure=True, prove=prove))
        if theirs < error * (1 - 10 * SOLLYA_QUALITY):
            sys.exit(f"{label_of(problem)}: Sollya's error {theirs} is below polytrig's {error}")
        if theirs <= error * (1 + tolerance):
            return bits
    return None


def ratio_to_fpminimax(command: list[str], problem: Problem, bits: int) -> float:
    f32 = json.loads(run([*command, "--format", "f32"]))
    theirs = sollya_error(sollya_script(problem, bits, f32=True, measure=True))
    usable = 0 < theirs < FAILED_OVER_ROUNDING * f32.get("rounded_error", math.inf)
    return float(f32["max_error"]) / theirs if usable else math.nan


def compare(problem: Problem, options: argparse.Namespace) -> tuple[float, float]:
    """Prints a row. Returns the speed-up and the ratio of f32 errors, NaN where Sollya fails."""
    prove = options.prove
    command = polytrig_command(options.program, problem) + (["--prove"] if prove else [])
    label = label_of(problem)
    bits = sollya_bits(problem, json.loads(run(command))["max_error"], prove=prove)
    if bits is None:
        print(f"{label:52} Sollya did not {'prove' if prove else 'reach'} the optimum")
        return math.nan, math.nan

    script = sollya_script(problem, bits, prove=prove)
    clock = processor_seconds if options.cpu_time else time.perf_counter
    turns = [
        (elapsed_ms(clock, command), elapsed_ms(clock, ["sollya"], script))
        for _ in range(options.repeats)
    ]
    ours_ms, sollya_ms = (statistics.median(times) for times in zip(*turns, strict=True))
    f32_ratio = math.nan if prove else ratio_to_fpminimax(command, problem, bits)
    row = f"{label:52} {ours_ms:8.1f} {sollya_ms:9.1f} {sollya_ms / ours_ms:8.1f}"
    print(row if prove else f"{row} {f32_ratio:9.3f}")
    return sollya_ms / ours_ms, f32_ratio


def summary(ratios: tuple[float, ...]) -> str:
    known = [ratio for ratio in ratios if math.isfinite(ratio) and ratio > 0]
    if not known:
        return "no problem to compare on"
    mean = statistics.geometric_mean(known)
    return f"geometric mean {mean:.3f}, {min(known):.3f} to {max(known):.3f}, {len(known)} problems"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "problems",
        nargs="?",
        type=Path,
        help="a CSV with the columns function, lo, hi, powers and error_kind (default: built in)",
    )
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "polytrig")
    parser.add_argument("--repeats", type=int, default=7, help="timed runs of each (default: 7)")
    parser.add_argument("--prove", action="store_true", help="time the proofs too")
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine")
    options = parser.parse_args()
    problems = read_problems(options.problems) if options.problems else BUILT_IN

    heading = f"{'problem':52} {'ms':>8} {'Sollya ms':>9} {'speed-up':>8}"
    print(heading if options.prove else f"{heading} {'f32 ratio':>9}")
    rows = [compare(problem, options) for problem in problems]
    speed_ups, f32_ratios = zip(*rows, strict=True)
    if options.prove:
        print(f"\nspeed-up over remez and supnorm:  {summary(speed_ups)}")
    else:
        print(f"\nspeed-up over remez:       {summary(speed_ups)}")
        print(f"f32 error over fpminimax:  {summary(f32_ratios)}")


if __name__ == "__main__":
    main()
