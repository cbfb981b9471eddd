"""Tables as rows of Markdown cells. The first row is the heading."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import product

from generator.calls import flag_table, proofs_table
from generator.record import (
    CHEAPER_UNIT,
    INPUT_NAMES,
    LARGE,
    SCATTERED,
    STUDY_POWER,
    STUDY_SPEED,
    NotMeasured,
    Record,
    error,
    library_function,
    over_library,
    pairs,
    power_w,
    scientific,
    speed_up,
    time_ms,
)
from generator.sums import headline_table, peers_table, scaling_table, small_table

Table = list[list[str]]


def _methods(source: str, record: Record) -> Table:
    rows = [["Method", "ms", "vs `sinf`", "vs `__sinf`", "pJ a pair", "W", "Rel. L2", "Rule"]]
    too_coarse = record.point("degree-sweep", input=source, method="poly", degree=3)
    for point in [*record.points("energy", input=source), too_coarse]:
        energy, power = (point.quantities.get(name) for name in ("energy_mj", "power_w"))
        is_best = point.parameters["method"] == "best"
        rows.append(
            [
                f"`{point.name}`" + (" (`best`)" if is_best else ""),
                f"{time_ms(point):.3f}",
                f"{speed_up(point, 'sinf'):.2f}",
                f"{speed_up(point):.2f}",
                f"{1e9 * energy.median / pairs(point):.0f}" if energy else "",
                f"{power.median:.0f}" if power else "",
                scientific(error(point)),
                "pass" if point.passes_tolerance else "fail",
            ]
        )
    return rows


def _hard_inputs(record: Record) -> Table:
    rows = [["Input", "`best` picks", "vs `__sinf`", "Rel. L2", "Rule"]]
    for point in record.points("hard-inputs", method="best"):
        source = str(point.parameters["input"])
        in_double = "f64" in str(point.details["settings"])
        rows.append(
            [
                INPUT_NAMES.get(source, f"`{source}`"),
                f"`{point.name}`" + (", f64 phases" if in_double else ""),
                f"{speed_up(point):.2f}",
                scientific(error(point)),
                "pass" if point.passes_tolerance else "fail",
            ]
        )
    return rows


def _scaling(record: Record) -> Table:
    rows = [["Samples", "Voxels", "`best` picks", "ps a pair", "vs `__sinf`", "Rel. L2"]]
    rows[0].append("`mix:7` vs `__sinf`")
    points = record.points("scaling", method="best")
    for point in sorted(points, key=lambda point: (point.details["voxels"], pairs(point))):
        size = {name: point.details[name] for name in ("samples", "voxels")}
        rows.append(
            [
                f"{point.details['samples']:,}",
                f"{point.details['voxels']:,}",
                f"`{point.name}`",
                f"{1e9 * time_ms(point) / pairs(point):.3f}",
                f"{speed_up(point):.2f}",
                scientific(error(point)),
                f"{speed_up(record.point('scaling', method='mix:7', **size)):.2f}",
            ]
        )
    return rows


def _headers(record: Record) -> Table:
    rows = [["`generate sin` with", "Operations", "Worst error", "vs `sinf`", "vs `__sinf`"]]
    for row in record.json("generated")["results"]:
        ours, intrinsic = (row[name]["gigacalls_per_second"] for name in ("generated", "__sinf"))
        in_ulp = "--max-ulp" in row["options"]
        rows.append(
            [
                f"`{row['options']}`",
                str(row["operations"]),
                f"{row['max_ulp_error']:.2f} ULP" if in_ulp else scientific(row["max_abs_error"]),
                f"{row['generated']['speedup']:.2f}",
                f"{ours / intrinsic:.2f}",
            ]
        )
    return rows


def _named_functions(record: Record) -> Table:
    rows = [["Function", "Budget", "Made for", "Timed on", "Speed", "`--use_fast_math`"]]
    record.point("named-functions")
    for point in record.points("named-functions", method="poly"):
        axes = point.parameters
        in_doubles = axes.get("type") == "f64"
        library = library_function(point)
        flagged = record.points("named-functions", method=library, use_fast_math=True)
        if "max_ulp" in axes:
            budget = f"{axes['max_ulp']:g} ULP"
        elif "max_rel_error" in axes:
            budget = f"{scientific(float(axes['max_rel_error']), 1)} relative"
        else:
            budget = scientific(float(axes["max_abs_error"]), 1)
        rows.append(
            [
                f"`{axes['function']}`" + (", f64" if in_doubles else ""),
                budget,
                "Every input" if axes.get("every_input") else "The range",
                f"`{axes['range']}`",
                f"{over_library(point):.2f}",
                f"{over_library(flagged[0]):.2f}" if flagged else "",
            ]
        )
    return rows


def _own_kernels(record: Record) -> Table:
    examples = {"hologram": "Hologram", "rope": "Rotary embeddings", "rope-short": "The same"}
    by_method = [{point.name: point for point in record.points(name)} for name in examples]
    rows = [["Method"]]
    for title, points in zip(examples.values(), by_method, strict=True):
        if "original" not in points:
            raise NotMeasured(f"{title} did not run")
        rows[0].append(f"{title}, angles to {float(points['original'].details['angle_hi']):,.0f}")
    for method in ("original", "__sinf", "poly:7", "poly:11", "mix:7", "within:1e-6"):
        rows.append([f"`{method}`"])
        for point in (points[method] for points in by_method):
            speed = f"{speed_up(point, 'original'):.2f}"
            first = f"{time_ms(point):.3g} ms" if method == "original" else speed
            rows[-1].append(f"{first} / {scientific(error(point))}")
    return rows


def _units(record: Record) -> Table:
    rows = [["Unit (modelled)", "Worst error", "Table bits", "Multiplier cells", "Worst/tolerance"]]
    for unit in [record.json("sfu/unit"), *record.json("sfu/smallest")["units"]]:
        rows.append(
            [
                unit["unit"],
                scientific(unit["max_abs_error"]),
                f"{unit['table_bits']:,}",
                str(unit["multiplier_cells"]),
                f"{max(run['worst_over_tolerance'] for run in unit['mriq']):.2f}",
            ]
        )
    return rows


def _validation(record: Record) -> Table:
    rows = [["Method", "Bound by", "Modelled ps", "Off by", "Modelled pJ", "Off by"]]
    for row in record.json("sfu/predict-hopper")["per_pair"]:
        modelled, measured = row["modelled"], row["measured"]
        cells = [f"`{row['method']}`", modelled["limit"]]
        for quantity, decimals in (("time_ps", 3), ("energy", 0)):
            deviation = round(100 * (modelled[quantity] / measured[quantity] - 1))
            cells += [f"{modelled[quantity]:.{decimals}f}", f"{deviation:+d}%"]
        rows.append(cells)
    return rows


def _simulated_designs(record: Record) -> Table:
    rows = [["Design", "Speed", "In 2015", "W", "Power", "In 2015", "Rel. L2", "Rule"]]
    sinf = record.simulated("sinf")
    for method in ("sinf", "__sinf", CHEAPER_UNIT, "poly:7"):
        point = record.simulated(method)
        design = "cheaper unit" if method == CHEAPER_UNIT else method
        rows.append(
            [
                "Cheaper unit" if method == CHEAPER_UNIT else f"`{method}`",
                f"{time_ms(sinf) / time_ms(point):.2f}",
                f"{STUDY_SPEED[design]:.1f}" if design in STUDY_SPEED else "",
                f"{power_w(point):.1f}",
                f"{100 * power_w(point) / power_w(sinf):.0f}%",
                f"{100 * STUDY_POWER[design]:.0f}%" if design in STUDY_POWER else "",
                scientific(error(point)),
                "pass" if point.passes_tolerance else "fail",
            ]
        )
    return rows


def _simulated_cache(record: Record) -> Table:
    rows = [["`unroll`", "Cache, KiB", "`sinf`, µs", "`__sinf`, µs", "Speed", "Power"]]
    for unroll, cache_kib in product((2, 4), (2, 32)):
        sinf, sfu = (record.simulated_loop(name, unroll, cache_kib) for name in ("sinf", "__sinf"))
        rows.append(
            [
                str(unroll),
                str(cache_kib),
                *(f"{1000 * time_ms(point):.1f}" for point in (sinf, sfu)),
                f"{time_ms(sinf) / time_ms(sfu):.2f}",
                f"{100 * power_w(sfu) / power_w(sinf):.0f}%",
            ]
        )
    return rows


def _simulated_unit(record: Record) -> Table:
    rows = [["Interval, cycles", "Speed", "Power", "Power if the unit used no energy"]]
    usual_w = power_w(record.point("study-unit", sfu_interval=8, sfu_energy=1))
    for point in reversed(record.points("study-unit", sfu_energy=1)):
        interval = point.parameters["sfu_interval"]
        free = record.point("study-unit", sfu_interval=interval, sfu_energy=0)
        powers = (f"{power_w(p) / usual_w:.2f}" for p in (point, free))
        rows.append([str(interval), f"{speed_up(point):.2f}", *powers])
    return rows


def tables(record: Record) -> dict[str, Table]:
    """What the record cannot give is left out."""
    makers: dict[str, Callable[[Record], Table]] = {
        "large": partial(_methods, LARGE),
        "scattered": partial(_methods, SCATTERED),
        "hard-inputs": _hard_inputs,
        "scaling": _scaling,
        "sum-peers": peers_table,
        "sum-headline": headline_table,
        "sum-scaling": scaling_table,
        "sum-small": small_table,
        "headers": _headers,
        "named-functions": _named_functions,
        "own-kernels": _own_kernels,
        "flag": flag_table,
        "proofs": proofs_table,
        "units": _units,
        "validation": _validation,
        "simulated-designs": _simulated_designs,
        "simulated-cache": _simulated_cache,
        "simulated-unit": _simulated_unit,
    }
    found = {}
    for name, make in makers.items():
        with suppress(NotMeasured):
            found[name] = make(record)
    return found
