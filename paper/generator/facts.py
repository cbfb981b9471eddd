"""The numbers that the text quotes, by name."""

import statistics
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from generator.calls import example_facts, proof_facts
from generator.record import (
    ACCURATE,
    CHEAPER_UNIT,
    LARGE,
    SCATTERED,
    SMALL,
    STUDY_POLYNOMIALS,
    NotMeasured,
    Record,
    error,
    over_library,
    pairs,
    power_w,
    scientific,
    speed_up,
    study_polynomial,
    time_ms,
)
from generator.sums import small_sum_facts, sum_facts

Facts = Iterator[tuple[str, str]]

METHODS = {"best": "best", "accurate": ACCURATE, "mix": "mix:7", "poly": "poly:7"}
SFU_OPERATIONS_PER_CLOCK = 16
HOPPER_MULTIPROCESSORS = 132


def _headline(record: Record, source: str, suffix: str) -> Facts:
    baseline = record.headline("__sinf", source)
    yield f"sfu-over-sinf{suffix}", f"{speed_up(baseline, 'sinf'):.1f}"
    yield f"sfu-error{suffix}", scientific(error(baseline))
    for name, method in METHODS.items():
        point = record.headline(method, source)
        yield f"{name}-speed{suffix}", f"{speed_up(point):.2f}"
        yield f"{name}-over-sinf{suffix}", f"{speed_up(point, 'sinf'):.1f}"
        yield f"{name}-error{suffix}", scientific(error(point))
    for name, method in {**METHODS, "sinf": "sinf"}.items():
        yield f"{name}-energy{suffix}", f"{record.energy_ratio(method, source):.2f}"
        yield f"{name}-power{suffix}", f"{record.energy_ratio(method, source, 'power_w'):.2f}"
    yield (
        f"sfu-power-percent{suffix}",
        f"{100 / record.energy_ratio('sinf', source, 'power_w'):.0f}",
    )


def _scattered(record: Record) -> Facts:
    baseline = record.headline("__sinf")
    for name in ("device", "driver", "compiler", "sm_mhz"):
        yield name.replace("_", "-"), str(baseline.provenance[name])
    clocks = 1e3 * time_ms(baseline) * float(baseline.provenance["sm_mhz"])
    limit = clocks * HOPPER_MULTIPROCESSORS * SFU_OPERATIONS_PER_CLOCK / 2
    is_large = record.plotted_input() == LARGE
    yield "plotted-input", "Parboil's large input" if is_large else "the scattered input"
    yield "sfu-limit-percent", f"{100 * pairs(baseline) / limit:.0f}"
    yield from _headline(record, SCATTERED, "")


def _parboil(record: Record) -> Facts:
    yield "small-speed", f"{speed_up(record.point('hard-inputs', input=SMALL, method='best')):.2f}"
    yield from _headline(record, LARGE, "-large")
    half = record.point("degree-sweep", input=LARGE, method="poly", degree=7, type="f16x2")
    yield "half-poly-speed-large", f"{speed_up(half):.2f}"


def _polynomials(record: Record) -> Facts:
    x = np.linspace(0, 2 * np.pi, 20001)
    for name, basis in zip(STUDY_POLYNOMIALS, ("full", "odd"), strict=True):
        yield f"{name}-error", scientific(error(record.point("study-polynomials", basis=basis)), 3)
        values = study_polynomial(name, x)
        yield f"{name}-printed-error", scientific(float(np.abs(values - np.sin(x)).max()), 3)
    for method in ("remez", "chebyshev", "taylor"):
        point = record.point("remez-against-classical", method=method, degree=7)
        yield f"{method}-error", scientific(error(point))
    for basis in ("odd", "full"):
        point = record.point("odd-against-full", basis=basis, operations=5, range="-pi:pi")
        yield f"{basis}-basis-error", scientific(error(point))


def _headers(record: Record) -> Facts:
    rows = record.json("generated")["results"]
    for name, row in zip(("ulp", "loose", "wide"), rows, strict=True):
        yield f"header-{name}-speed", f"{row['generated']['speedup']:.2f}"


def _calls(record: Record) -> Facts:
    for name, axes in (("unreduced", {"degree": 7}), ("shared", {"method": "mix"})):
        yield f"call-{name}-speed", f"{speed_up(record.point('single-calls', **axes)):.2f}"


def _named_functions(record: Record) -> Facts:
    point = record.point("named-functions", function="atan2", max_abs_error=1e-4)
    yield "named-device", point.device
    yield "named-atan2-speed", f"{speed_up(point, 'atan2f'):.1f}"
    point = record.point("named-functions", function="erf", method="poly")
    yield "named-erf-speed", f"{speed_up(point, 'erff'):.1f}"
    speeds = [over_library(point) for point in record.points("named-functions", method="poly")]
    yield "named-least-speed", f"{min(speeds):.1f}"
    yield "named-most-speed", f"{max(speeds):.1f}"
    if flagged := record.points("named-functions", use_fast_math=True):
        yield "named-flag-most-speed", f"{max(map(over_library, flagged)):.2f}"


def _small_inputs(record: Record) -> Facts:
    usual = record.point("scaling", method="best", samples=2048, voxels=262144)
    sizes = {"tiny": (2048, 4096), "few-voxels": (2048, 32768), "few-samples": (256, 262144)}
    for name, (samples, voxels) in sizes.items():
        best, mix = (
            record.point("scaling", method=method, samples=samples, voxels=voxels)
            for method in ("best", "mix:7")
        )
        slowdown = time_ms(best) / pairs(best) / (time_ms(usual) / pairs(usual))
        yield f"{name}-speed", f"{speed_up(best):.2f}"
        yield f"{name}-mix-speed", f"{speed_up(mix):.2f}"
        yield f"{name}-slowdown", f"{slowdown:.1f}"


def _units(record: Record) -> Facts:
    unit = record.json("sfu/unit")
    real = unit["__sinf"]
    yield "unit-error", scientific(unit["max_abs_error"])
    yield "real-error", scientific(real["max_abs_error_to_half_pi"])
    yield "unit-over-real", f"{unit['max_abs_error'] / real['max_abs_error_to_half_pi']:.2f}"
    smallest = record.json("sfu/smallest")["units"][0]
    yield "smallest-unit", smallest["unit"]
    yield "smallest-error", scientific(smallest["max_abs_error"])
    yield "smallest-table-ratio", f"{unit['table_bits'] / smallest['table_bits']:.0f}"
    yield "smallest-cells-ratio", f"{unit['multiplier_cells'] / smallest['multiplier_cells']:.1f}"


def _machines(record: Record) -> Facts:
    required = record.json("sfu/require-hopper")
    today, needed = required["today"], required["needed"]
    yield "hopper-clocks", f"{today['busy_clocks']:.3g}"
    yield "hopper-needed-clocks", f"{needed['busy_clocks']:.3g}"
    yield "hopper-needed-energy-percent", f"{100 * needed['energy'] / today['energy']:.0f}"
    yield "hopper-max-speed", f"{required['max_speed_up']:.2f}"
    yield "hopper-least-power", f"{required['least_power_ratio']:.2f}"
    times = {
        row["method"]: row["modelled"]["time_ps"]
        for row in record.json("sfu/predict-gtx480")["per_pair"]
    }
    yield "gtx480-sfu-over-sinf", f"{times['sinf'] / times['__sinf']:.1f}"
    yield "gtx480-least-power", f"{record.json('sfu/require-gtx480')['least_power_ratio']:.2f}"

    machine = record.json("sfu/machine")
    yield "base-power", f"{machine['base_power_w']:.0f}"
    yield "tensor-clock", f"{machine['tensor_clock_mhz']:.0f}"
    yield "sfu-pj", f"{machine['pipes']['sfu']['energy']:.0f}"
    rows = record.json("sfu/predict-hopper")["per_pair"]
    for name, quantity in (("time", "time_ps"), ("energy", "energy")):
        misses = [100 * abs(r["modelled"][quantity] / r["measured"][quantity] - 1) for r in rows]
        yield f"model-{name}-mean", f"{statistics.mean(misses):.0f}"
        yield f"model-{name}-worst", f"{max(misses):.0f}"


def _simulator(record: Record) -> Facts:
    sinf, sfu = map(record.simulated, ("sinf", "__sinf"))
    yield "simulator", sinf.device
    yield "sim-samples", str(sinf.details["samples"])
    yield "sim-voxels", f"{sinf.details['voxels']:,}"
    yield "sim-sfu-over-sinf", f"{speed_up(sfu, 'sinf'):.1f}"
    yield "sim-sfu-power-percent", f"{100 * power_w(sfu) / power_w(sinf):.0f}"
    yield "sim-unit-over-sinf", f"{speed_up(record.simulated(CHEAPER_UNIT), 'sinf'):.1f}"
    free = record.point("study-unit", sfu_interval=6, sfu_energy=0)  # It has the study's speed.
    yield "sim-free-speed", f"{speed_up(free):.2f}"
    yield "sim-least-power", f"{power_w(free) / power_w(sfu):.2f}"
    missing, fitting = (record.simulated_loop("sinf", 4, cache_kib) for cache_kib in (2, 32))
    long_sfu = record.simulated_loop("__sinf", 4, 2)
    yield "sim-missing-sfu-over-sinf", f"{time_ms(missing) / time_ms(long_sfu):.1f}"
    yield "sim-missing-power-percent", f"{100 * power_w(long_sfu) / power_w(missing):.0f}"
    yield "sim-cache-percent", f"{100 * (1 - time_ms(fitting) / time_ms(missing)):.0f}"


def facts(record: Record) -> dict[str, str]:
    """What the record cannot give is left out."""
    groups: list[Callable[[Record], Facts]] = [
        _scattered,
        _parboil,
        _polynomials,
        _headers,
        _calls,
        _named_functions,
        _small_inputs,
        example_facts,
        proof_facts,
        _units,
        _machines,
        sum_facts,
        small_sum_facts,
        _simulator,
    ]
    found: dict[str, str] = {}
    for group in groups:
        with suppress(NotMeasured):
            found.update(group(record))
    return found
