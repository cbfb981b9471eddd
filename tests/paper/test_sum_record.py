"""What benchmarks/sum_against_peers.py records becomes the manual's tables."""

import json

from generator.record import Record
from generator.sums import peers_table, scaling_table, small_table, sum_facts
from sum_peers import report
from sum_peers.problems import LARGE_PROBLEMS, PROBLEMS, SMALL_PROBLEMS


def measured(ms, error=4e-5, watts=400):
    energy = {"watts": watts, "sustained_ms": ms}
    return {"ms": ms, "error": error, "plan_megabytes": 12, "setting": "any", **energy}


def write_record(file, problem, contenders):
    record = {"device": "A GPU", "problems": [report.problem_record(problem, contenders)]}
    file.write_text(json.dumps(record))
    return record


def test_each_row_is_compared_with_its_own_peer(tmp_path):
    contenders = {
        "polytrig 1e-03": measured(1, watts=600),
        "polytrig 5e-05": measured(2, error=6e-5),
        "triton-halves": measured(1.5),
        "triton-split-halves": {"failure": "It does not compile"},
        "pykeops": measured(8),
    }
    (problem,) = (problem for problem in PROBLEMS if problem.name == "4x8")
    record = write_record(tmp_path / "sum-peers.json", problem, contenders)
    verdicts = [report.verdict(target) for target in record["problems"][0]["targets"]]
    assert verdicts == ["met", "breaks its tolerance"]
    assert "failed: It does not compile" in report.contenders_table(record["problems"][0])

    assert peers_table(Record(tmp_path))[1:] == [
        ["4, 8", "1e-3", "4.0e-5", "2,147", "Triton, halves", "4.0e-5", "1.50", "1.00", "", "8.0"],
        ["4, 8", "5e-5", "6.0e-5", "1,074", "Triton, split halves", "", "", "", "", "4.0"],
    ]
    facts = dict(sum_facts(Record(tmp_path)))
    assert facts["sum-4x8-1e-3-speed"] == "1.50" and "sum-4x8-5e-5-speed" not in facts


def test_a_problem_without_peers_gives_its_time_and_memory(tmp_path):
    write_record(
        tmp_path / "sum-scaling.json", LARGE_PROBLEMS[-1], {"polytrig 1e-04": measured(900)}
    )
    assert scaling_table(Record(tmp_path))[1][3:] == ["1e-4", "4.0e-5", "900.0", "0.90", "12"]


def test_a_small_problem_gives_its_speed_and_has_no_target(tmp_path):
    contenders = {"polytrig 1e-03": measured(0.03), "sincosf": measured(0.015)}
    record = write_record(tmp_path / "sum-small.json", SMALL_PROBLEMS[0], contenders)
    assert report.verdict(record["problems"][0]["targets"][0]) == "no target"
    assert small_table(Record(tmp_path))[1][4:] == ["30", "`__sincosf` kernel", "15", "0.50"]
