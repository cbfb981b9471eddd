"""What the prose of the paper and the manual says in words must hold for the record's numbers."""

import statistics
from pathlib import Path

import pytest
from generator.facts import facts
from generator.record import LARGE, SCATTERED, Record, speed_up

RECORD = Record(Path(__file__).resolve().parents[2] / "experiments" / "results")
ANY = float("inf")

# The words, the fact that they rest on, and its least and greatest value.
CLAIMS = [
    ("No tuning can gain much", "sfu-limit-percent", 85, 100),
    ("A polynomial alone loses", "poly-speed", 0, 0.95),
    ("it draws level", "half-poly-speed-large", 0.9, 1.1),
    ("more than the study's simulated chip gave", "best-over-sinf", 5.5, ANY),
    ("the gain vanishes on small inputs", "tiny-speed", 0, 1.15),
    ("is then slower than the intrinsic", "tiny-mix-speed", 0, 0.99),
    ("Mixing raises power", "mix-power", 1.02, ANY),
    ("finishes soon enough", "best-energy", 0, 0.95),
    ("at float accuracy saves little or none", "accurate-energy", 0.88, ANY),
    ("That takes an angle that needs no reduction", "call-unreduced-speed", 1.01, ANY),
    ("and otherwise nothing", "rope-short-speed", 0, 1.05),
    ("the functions that the flag leaves slow", "named-flag-most-speed", 0, 1.25),
    ("the study's 1.2 is thus the most", "hopper-max-speed", 1, 1.3),
    ("The power is out of reach", "hopper-least-power", 0.75, ANY),
]


@pytest.fixture(scope="module")
def found():
    return facts(RECORD)


@pytest.mark.parametrize(("words", "name", "least", "greatest"), CLAIMS)
def test_a_fact_bears_out_the_words(found, words, name, least, greatest):
    assert least <= float(found[name]) <= greatest, words


@pytest.mark.parametrize("source", [SCATTERED, LARGE])
def test_best_runs_the_unit_beside_the_constant_table(source):
    assert RECORD.headline("best", source).name == "__sinf+table16:0"


@pytest.mark.parametrize("source", [SCATTERED, LARGE])
def test_degree_7_passes_and_degree_5_fails(source):
    def passes(degree, **axes):
        point = RECORD.point("degree-sweep", input=source, method="poly", degree=degree, **axes)
        return point.passes_tolerance

    assert passes(7, reduction="full") and not passes(5, reduction="full")
    assert passes(7, type="f16x2") == (source == LARGE)


def test_no_generated_sine_outruns_the_intrinsic():
    for row in RECORD.json("generated")["results"]:
        assert row["generated"]["gigacalls_per_second"] < row["__sinf"]["gigacalls_per_second"]


@pytest.mark.parametrize("kernel", ["hologram", "rope", "rope-short"])
def test_the_flag_is_about_as_good_for_sines(kernel):
    speeds = {point.name: speed_up(point, "original") for point in RECORD.points(kernel)}
    assert max(speeds.values()) < 1.1 * speeds.get("fast_math", speeds["__sinf"])


@pytest.mark.parametrize("problem", ["3x1", "4x8", "16x32"])
def test_small_sums_gain_less(found, problem):
    assert float(found[f"sum-{problem}-small-speed"]) < float(found[f"sum-{problem}-1e-3-speed"])


def test_each_energy_is_its_power_times_its_time():
    for point in RECORD.points("energy"):
        median = {name: quantity.median for name, quantity in point.quantities.items()}
        assert median["energy_mj"] == pytest.approx(median["power_w"] * median["time_ms"], rel=0.1)


def test_the_model_tends_to_put_energy_too_low():
    rows = RECORD.json("sfu/predict-hopper")["per_pair"]
    assert statistics.median(r["modelled"]["energy"] / r["measured"]["energy"] for r in rows) < 1


def test_only_the_proof_at_2_ulp_misses_its_budget():
    for row in RECORD.json("proofs")["results"]:
        assert row["seen_error"] <= min(row["proved_error"], row["budget"])
        assert (row["proved_error"] > row["budget"]) == (row["metric"] == "ulp")


def test_all_measurements_are_from_one_model_of_gpu():
    points = [
        p for file in RECORD.folder.glob("*/*.jsonl") for p in RECORD.points(file.parent.name)
    ]
    devices = {point.device for point in points if point.provenance["device_kind"] == "cuda"}
    devices |= {RECORD.json(name)["device"] for name in ("sum-peers", "sum-scaling", "sum-small")}
    devices |= {row["device"] for row in RECORD.json("generated")["results"]}
    devices.add(RECORD.json("sfu/predict-hopper")["provenance"]["device"])
    assert len(devices) == 1
