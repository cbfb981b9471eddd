"""The plotting package, on invented results and on those of a real run."""

import json
import math
from html.parser import HTMLParser
from itertools import combinations

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from polytrig_plots import bars, catalog, cli, curves, lines, report, slices, speed, style
from polytrig_plots.results import ResultsError, load_points


def summary(median, how="measured"):
    return {"median": median, "q1": 0.9 * median, "q3": 1.1 * median, "samples": 9, "how": how}


def record(name, ms, error=1e-4, how="measured", parameters=None, **fields):
    family, _, degree = name.partition(":")
    counted = {"degree": int(degree)} if degree.isdigit() else {}
    parameters = {"input": "radial", "method": family, **counted, **(parameters or {})}
    return {
        "format": 1,
        "experiment": "trial",
        "workload": "mriq",
        "key": json.dumps(parameters),
        "status": "ok",
        "parameters": parameters,
        "details": {"name": name, "family": family, **counted},
        "time_ms": summary(ms, how),
        "baselines": {"sinf": {"time_ms": summary(12)}, "__sinf": {"time_ms": summary(4)}},
        "errors": {"rel_l2": error, "how": "measured"},
        "provenance": {"device": "Some GPU"},
        **fields,
    }


@pytest.fixture
def results(tmp_path):
    """Writes records, and returns the file."""

    def write(*records):
        path = tmp_path / "results.jsonl"
        path.write_text("".join(json.dumps(line) + "\n" for line in records))
        return path

    return write


@pytest.fixture
def axes():
    with style.styled():
        yield Figure().add_subplot()


def line_of(axes, label):
    (line,) = (line for line in axes.lines if line.get_label() == style.plain(label))
    return line


def kinds_for(path):
    return [(plot.kind, plot.job) for plot in catalog.plots_for(load_points(path))]


def test_a_file_as_an_editor_or_a_kill_leaves_it_gives_the_same_points(results):
    path = results(record("poly:7", 9), record("poly:9", 6), record("poly:7", 5))
    clean = load_points(path)
    assert [point.quantities["time_ms"].median for point in clean] == [5, 6]
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n") + b'{"form')
    assert load_points(path.parent) == clean


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "format 2 is unknown"),
        ({"time_ms": {"median": 1}}, "'q1' is missing"),
        ({"time_ms": summary(-1)}, "positive quantity"),
        ({"curve": {"x": [1], "error": []}}, "1 places and 0 errors"),
        ({"parameters": []}, "list"),
    ],
)
def test_a_bad_line_is_refused_by_its_number(results, change, cause):
    with pytest.raises(ResultsError, match=f"results.jsonl:2: .*{cause}"):
        load_points(results(record("sinf", 12), {**record("poly:7", 5), **change}))


def test_the_front_holds_what_nothing_beats_on_both():
    assert speed.pareto_front([(3, 5), (1, 2), (2, 1), (1, 1), (4, 5), (5, 6)]) == [1, 0, 5]


def test_the_front_marks_the_library_and_leaves_out_what_is_modelled(results, axes):
    path = results(
        record("__sinf", 4, 1e-6),
        record("poly:7", 6, 1e-4),
        record("mix:7", 3, 1e-5),
        record("mix:5", 1, 1e-3, how="modelled"),
        record("mix:3", 1, None),
    )
    speed.draw_front(axes, load_points(path))
    assert line_of(axes, "front").get_xydata().tolist() == [[1e-6, 3], [1e-5, 4]]
    assert line_of(axes, "mix (modelled)").get_markerfacecolor() == "white"
    assert line_of(axes, "mix").get_markerfacecolor() != "white"
    levels = {text.get_text(): text.xy[1] for text in axes.texts}
    assert (levels["sinf"], levels[style.plain("__sinf")]) == (1, 3)
    assert style.plain("__sinf") in [text.get_text() for text in axes.get_legend().get_texts()]


def test_every_point_of_a_crowded_front_has_a_name_in_a_place_of_its_own(results, axes):
    crowd = [record(f"poly:{degree}", 5 + degree / 50, 1e-6) for degree in range(3, 15, 2)]
    speed.draw_front(axes, load_points(results(*crowd, record("table:1", 2, 1e-3))))
    axes.figure.draw_without_rendering()
    names = [text for text in axes.texts if ":" in text.get_text()]
    assert len(names) == 7
    boxes = [Text.get_window_extent(name) for name in names]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_a_series_keeps_its_colour_whatever_stands_beside_it():
    families = ["poly+table", "poly16", "sincospif", "poly", "poly"]
    together = style.looks_for(families)
    assert [look.colour for look in together] == [style.looks_for([f])[0].colour for f in families]
    assert together[3].marker != together[4].marker


def test_a_sums_method_has_the_colour_of_its_family(results):
    line = record("a", 1, workload="sum", details={"name": "__sinf+table16:0"})
    assert load_points(results(line))[0].series == "__sinf+table16"


def test_a_table_off_a_crowded_front_keeps_its_full_name(results, axes):
    crowd = [record(f"poly:{degree}", 5 + degree, 1e-6) for degree in range(1, 18)]
    speed.draw_front(axes, load_points(results(*crowd, record("table16:0", 40, 1e-3))))
    assert {"table16:0", "17"} <= {text.get_text() for text in axes.texts}


def test_a_failing_method_is_marked_in_the_bars(results, axes):
    rule = {"errors": {"rel_l2": 1e-2, "passes_tolerance": False}}
    budget = {"errors": {**rule["errors"], "meets_budget": True}}
    points = load_points(results(record("a", 2, **rule), record("b", 1, **budget)))
    bars.draw_bars(axes, points)
    assert [text.get_text() for text in axes.texts] == ["2, fails", "1"]


def test_the_report_keeps_the_name_best(results):
    points = load_points(results(record("table16", 1, parameters={"method": "best"})))
    assert report.table_of(points)["Method"] == ["best (table16)"]


def test_simulated_points_make_a_front_and_say_what_they_are(results, axes):
    path = results(
        *(
            record("__sinf", ms, 1e-6 / ms, "simulated", {"sfu_interval": interval})
            for ms, interval in ((4, 8), (3, 4))
        )
    )
    speed.draw_front(axes, load_points(path))
    assert line_of(axes, "front").get_ydata().tolist() == [3, 4]
    assert "simulated" in axes.get_ylabel()
    assert style.plain("__sinf, interval 4") in [text.get_text() for text in axes.texts]
    assert report.table_of(load_points(path))["Time (ms)"][0].endswith("(simulated)")
    assert ("speed-sfu_interval", "") in kinds_for(path)


def test_an_image_is_linear_grey_and_a_sharp_peak_is_not(axes):
    distance = np.hypot(*np.mgrid[-16:16, -16:16])
    for magnitude in (1.0 * (distance < 10), 1 / (1 + distance**3)):
        slices.draw_magnitude(axes, slices.Slice(magnitude, 0 * magnitude))
    image, peak = axes.images
    assert (image.get_cmap().name, image.norm(0.25)) == ("gray", 0.25)
    assert peak.norm(0.25) > 0.8


def test_a_speed_has_the_spread_of_both_times(results, axes):
    shares = [record("mix:7", 1 / s, parameters={"sfu_share": s}) for s in (0.75, 0.5)]
    speed.draw_speed_against(axes, load_points(results(*shares)), "sfu_share")
    assert line_of(axes, "mix:7").get_xydata().tolist() == [[0.5, 2], [0.75, 3]]
    whisker = axes.collections[0].get_segments()[0][:, 1]
    assert whisker == pytest.approx([2 * 0.9 / 1.1, 2 * 1.1 / 0.9])
    assert "__sinf" in axes.get_ylabel()


def test_other_axes_make_lines_of_their_own(results, axes):
    path = results(
        *(
            record(f"poly:{degree}", 5, scale / degree, parameters={"reduction": period})
            for period, scale in (("full", 35), ("half", 70))
            for degree in (5, 7)
        )
    )
    lines.draw_error_against(axes, load_points(path))
    assert line_of(axes, "poly, full").get_xydata().tolist() == [[5, 7], [7, 5]]
    assert line_of(axes, "poly, half").get_xydata().tolist() == [[5, 14], [7, 10]]


def test_modelled_bars_are_hatched_and_calls_are_shown_singly(results, axes):
    million = {"details": {"name": "sinf", "calls": 1e6}}
    path = results(record("a", 2e-3, **million), record("b", 1e-3, how="modelled", **million))
    bars.draw_bars(axes, load_points(path))
    assert [bar.get_width() for bar in axes.patches] == pytest.approx([2, 1])
    assert axes.get_xlabel() == "Time (ps a call)"
    assert [bool(bar.get_hatch()) for bar in axes.patches] == [False, True]
    assert [text.get_text() for text in axes.texts] == ["2", "1, modelled"]


def test_a_bar_is_named_by_what_sets_its_point_apart(results, axes):
    changes = ({}, {"fmad": False}, {"method": "best"})
    bars.draw_bars(axes, load_points(results(*(record("a", 1, parameters=c) for c in changes))))
    assert [tick.get_text() for tick in axes.get_yticklabels()] == ["a", "a, fmad off", "best (a)"]


def test_of_too_many_bars_each_method_keeps_its_fastest(results):
    sweep = [record(n, 30 - t, parameters={"tile": t}) for n in ("a", "b") for t in range(20)]
    assert [p.number("tile") for p in bars.fastest_few(load_points(results(*sweep)))] == [19, 19]


def test_different_jobs_never_share_a_front(results):
    sweep = [
        record(name, 5, parameters={"input": source, "voxels": voxels})
        for name in ("sinf", "poly:7")
        for source in ("radial", "spiral")
        for voxels in (64, 512)
    ]
    assert kinds_for(results(*sweep)) == [
        ("front", "radial, voxels 512"),
        ("front", "spiral, voxels 512"),
        ("speed-voxels", "radial"),
        ("error-voxels", "radial"),
        ("speed-voxels", "spiral"),
        ("error-voxels", "spiral"),
        ("bars", "radial, voxels 512"),
        ("bars", "spiral, voxels 512"),
    ]


def test_sums_of_different_columns_never_share_a_front(results):
    path = results(
        *(
            record(name, columns * ms, error, parameters={"columns": columns}, workload="sum")
            for columns in (1, 8)
            for name, ms, error in (("poly:7", 2, 1e-3), ("poly:9", 3, 1e-5))
        )
    )
    assert [job for kind, job in kinds_for(path) if kind == "front"] == ["columns 1", "columns 8"]


def test_a_slice_is_shown_relative_to_its_peak(tmp_path, axes):
    np.save(tmp_path / "q.npy", np.array([[[8, 4]], [[2, math.nan]]], dtype=">f4"))
    slices.draw_error_map(axes, slices.load_slice(tmp_path / "q.npy"))
    assert axes.images[0].get_array().tolist() == [[0.25, None]]
    np.save(tmp_path / "q.npy", np.ones((3, 4)))
    with pytest.raises(ResultsError, match="two planes"):
        slices.load_slice(tmp_path / "q.npy")


def test_the_report_keeps_text_as_text_and_survives_a_lost_slice(results, tmp_path, capsys):
    awkward = "<b>$\\frac{$</b> é"
    failed = {**record("table", 1), "status": "failed", "reason": "<script>x</script>"}
    drawn = record(awkward, 5, how="modelled", slice="lost.npy")
    path = results(*({**line, "experiment": "../" + awkward} for line in (drawn, failed)))
    assert cli.main([str(path), "-o", str(tmp_path / "new" / "plots")]) == 0

    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.handle_data = texts.append
    printed = capsys.readouterr()
    page = tmp_path / "new" / "plots" / "report.html"
    parser.feed(page.read_text(encoding="utf-8"))
    assert printed.out == f"{page}\n"
    assert "lost.npy" in printed.err
    assert not tags & {"b", "script"}
    assert {awkward, "failed: <script>x</script>", "5 ± 0.5 (modelled)"} <= set(texts)
    assert (page.parent / "b-frac-b-bars.pdf").read_bytes().startswith(b"%PDF")
    assert (page.parent / "b-frac-b-bars.png").read_bytes().startswith(b"\x89PNG")


def test_bad_input_exits_2_and_writes_nothing(results, tmp_path, capsys):
    for path, cause in ((tmp_path / "absent", "cannot read"), (results(), "holds no results")):
        with pytest.raises(SystemExit, match="2"):
            cli.main([str(path), "-o", str(tmp_path / "plots")])
        assert cause in capsys.readouterr().err
    assert not (tmp_path / "plots").exists()


def test_a_real_minimax_curve_equioscillates(polytrig, axes):
    (polytrig.folder / "fit.toml").write_text(
        'workload = "solver"\nfunction = "exp(x)"\nrange = "0:1"\ncurve = true\nseconds = 0.01\n'
        "[sweep]\ndegree = [2, 3]\n"
    )
    polytrig("run", "fit.toml", "-o", "out")
    kinds = [kind for kind, _ in kinds_for(polytrig.folder / "out")]
    assert kinds == ["error-degree", "curves", "time-degree"]
    curves.draw_error_curve(axes, load_points(polytrig.folder / "out")[0])
    peaks, level = axes.collections[0].get_offsets()[:, 1], axes.lines[-1].get_ydata()[0]
    assert list(peaks / peaks[0]) == pytest.approx([1, -1, 1, -1], rel=1e-3)
    assert abs(peaks[0]) == pytest.approx(level, rel=1e-3)
