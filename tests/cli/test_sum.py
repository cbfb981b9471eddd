"""`polytrig sum` and the `sum` workload, against NumPy."""

import numpy as np
import pytest


def arrays(points=(6, 5), samples=(70,), terms=4, columns=(3,), adjoint=False):
    random = np.random.default_rng(1)
    shape = (*(points if adjoint else samples), *columns)
    return {
        "x": random.uniform(-1, 1, (*points, terms)).astype(np.float32),
        "k": random.uniform(-9, 9, (*samples, terms)).astype(np.float32),
        "w": (random.normal(size=shape) + 1j * random.normal(size=shape)).astype(np.complex64),
    }


def exact(x, k, w, factor=2j * np.pi):
    phases = np.tensordot(x.astype(float), k.astype(float), (-1, -1))
    return np.tensordot(np.exp(factor * phases), w, k.ndim - 1)


def error(out, expected):
    assert out.shape == expected.shape
    return np.linalg.norm(out - expected) / np.linalg.norm(expected)


@pytest.fixture
def summed(polytrig, tmp_path):
    def run(given, *options, save=np.savez, **settings):
        save(tmp_path / "in.npz", **given)
        report = polytrig.json("sum", "in.npz", "-o", "out.npy", *options, **settings)
        return np.load(tmp_path / "out.npy"), report

    return run


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda":
        request.getfixturevalue("gpu")
    return request.param


def test_the_result_keeps_the_shape_of_x_and_its_error_is_reported(summed, device):
    given = arrays()
    out, report = summed(given, "--device", device, "--tolerance", "1e-2")
    assert out.dtype == np.complex64
    assert report["device"] == device and report["check"] == "full" and report["meets_tolerance"]
    expected = exact(**given)
    worst = max(error(out[..., c], expected[..., c]) for c in range(3))
    assert report["rel_l2_error"] == pytest.approx(worst, rel=1e-3)
    assert 0 < report["error"] <= report["rel_l2_error"] <= 1e-2


def test_the_sign_the_unit_and_the_adjoint(summed, device):
    given = arrays(columns=(), adjoint=True)
    given["w"] = given["w"].astype(complex)
    options = ["--sign", "-1", "--unit", "radians", "--adjoint", "--tolerance", "1e-12"]
    out, report = summed(given, "--device", device, *options)
    assert out.dtype == np.complex128 and report["meets_tolerance"]
    assert error(out, exact(given["k"], given["x"], given["w"], 1j)) < 2e-12


def test_arrays_as_people_save_them_give_the_same_bits(summed):
    given = arrays()
    given["k"] = np.round(given["k"])
    clean, _ = summed(given)
    other = {
        "X": np.asfortranarray(given["x"]),
        "k": given["k"].astype(np.int16),
        "w": given["w"].astype(">c8"),
        "notes": np.array(["not a number"]),
    }
    assert np.array_equal(summed(other, save=np.savez_compressed)[0], clean)


def test_real_weights_from_a_folder(polytrig, tmp_path):
    given = arrays(columns=())
    given["w"] = given["w"].real
    (tmp_path / "in").mkdir()
    for name, array in given.items():
        np.save(tmp_path / "in" / name, array)
    assert "keeps the tolerance" in polytrig("sum", "in", "-o", "out.npz").stdout
    assert error(np.load(tmp_path / "out.npz")["out"], exact(**given)) < 1e-4
    assert "would overwrite" in polytrig.refusal("sum", "in", "-o", "in/w.npy")


@pytest.mark.parametrize("points", [(3,), (700,)])
def test_the_bits_do_not_depend_on_the_threads(summed, points):
    given = arrays(points, samples=(20000,), columns=(2,))
    options = ["--device", "cpu", "--check", "none"]
    one, three = (summed(given, *options, env={"OMP_NUM_THREADS": n})[0] for n in "13")
    assert np.array_equal(one, three)


def test_a_long_sum_goes_in_slabs_and_a_sample_estimates_its_error(summed):
    given = arrays(points=(110, 100), samples=(24000,), terms=2, columns=(32,))
    out, report = summed(given, "--device", "cpu", "--tolerance", "1e-2")
    assert report["check"] == "sample" and 0 < report["checked_outputs"] < 11000
    measured = error(out[::9, ::11], exact(given["x"][::9, ::11], given["k"], given["w"]))
    assert 0.8 < report["error"] / measured < 1.25


def test_a_named_method_may_miss_the_tolerance(summed):
    _, report = summed(arrays(), "--device", "cpu", "--method", "poly:7", "--tolerance", "1e-5")
    assert report["method"].startswith("poly:7") and report["meets_tolerance"] is False


def test_a_nan_is_noted_and_the_other_columns_are_checked(summed):
    given = arrays()
    given["w"][5, 1] = np.nan
    out, report = summed(given)
    assert np.isnan(out[..., 1]).all() and np.isfinite(out[..., ::2]).all()
    assert report["meets_tolerance"] and report["unchecked_columns"] == 1
    given["w"][5] = np.nan
    assert summed(given)[1]["meets_tolerance"] is None


def test_a_result_that_overflows_fails_the_check(polytrig, tmp_path):
    np.savez(tmp_path / "in.npz", x=[[0.0]], k=[[0.0], [1.0]], w=np.float32([3e38, 3e38]))
    assert "too large for their type" in polytrig("sum", "in.npz", status=1).stderr


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"w": np.ones((6, 5))}, [], "It would fit the adjoint"),
        ({"w": np.ones((3, 70))}, [], "is it transposed?"),
        ({"k": np.ones((4, 70))}, [], "is an array transposed?"),
        ({"x": np.full((2, 4), np.nan)}, [], "x is not finite at point 0, term 0"),
        ({"x": np.float64(1)}, [], "x has shape ()"),
        ({"x": np.ones((3, 4), complex)}, [], "coordinates must be real"),
        ({"W": np.ones(70)}, [], "two arrays could be 'w'"),
        ({}, ["--tolerance", "1e-9"], "the least is 2e-07"),
        ({}, ["--tolerance", "0.5"], "from 1e-12 to 1e-2"),
        ({}, ["--sign", "2"], "+1 or -1"),
        ({}, ["--unit", "degrees"], "choose from turns, radians"),
        ({}, ["--check", "some"], "unknown check"),
    ],
)
def test_faults_are_named_and_nothing_is_written(polytrig, tmp_path, change, options, message):
    np.savez(tmp_path / "in.npz", **{**arrays(), **change})
    assert message in polytrig.refusal("sum", "in.npz", "-o", "out.npy", *options)
    assert not (tmp_path / "out.npy").exists()


def test_the_wrong_file_is_named(polytrig, tmp_path):
    np.savez(tmp_path / "in.npz", x=np.ones((2, 2)), traj=np.ones((2, 2)))
    np.save(tmp_path / "one.npy", np.ones(3))
    assert "no array called 'k' among [traj, x]" in polytrig.refusal("sum", "in.npz")
    (tmp_path / "in.mat").write_text("MATLAB 5.0 MAT-file")
    assert "not an .npz file" in polytrig.refusal("sum", "in.mat")
    assert "a single array" in polytrig.refusal("sum", "one.npy")
    assert "would overwrite the input" in polytrig.refusal("sum", "in.npz", "-o", "./in.npz")


def test_mriq_mentions_sum_for_complex_data(polytrig, tmp_path):
    ones = np.ones(4, np.float32)
    points = dict.fromkeys(["kx", "ky", "kz", "x", "y", "z"], ones)
    np.savez(tmp_path / "complex.npz", **points, phi=2j * ones)
    np.savez(tmp_path / "real.npz", **points, phi=2 * ones)
    np.savez(tmp_path / "sum.npz", **arrays())
    assert "polytrig sum" in polytrig("mriq", "-i", "complex.npz", "-o", "q.npy").stderr
    assert np.load(tmp_path / "q.npy") == pytest.approx(16, rel=1e-3)
    assert "polytrig sum" not in polytrig("mriq", "-i", "real.npz").stderr
    assert "polytrig sum" in polytrig.refusal("mriq", "-i", "sum.npz")


def test_a_config_sweeps_tolerances_on_a_recipe_and_a_file(polytrig, tmp_path, device):
    np.savez(tmp_path / "in.npz", **arrays())
    (tmp_path / "sweep.toml").write_text(
        "workload = 'sum'\nrounds = 1\nsign = -1\nvoxels = 200\nsamples = 100\n"
        "[sweep]\ninput = ['Random', 'in.npz']\ncolumns = [1, 2]\ntolerance = [1e-2, 1e-6]\n"
    )
    records = polytrig.json("run", "sweep.toml", "-o", "out", "--device", device)["records"]
    assert [record["details"]["columns"] for record in records] == [1, 1, 2, 2, 3, 3]
    for record in records:
        assert 0 < record["errors"]["rel_l2"] <= record["parameters"]["tolerance"]
        assert record["time_ms"]["median"] > 0


def test_a_slice_combines_the_columns_of_the_middle_plane(polytrig, tmp_path):
    given = arrays(points=(6, 5, 3))
    np.savez(tmp_path / "in.npz", **given)
    (tmp_path / "slice.toml").write_text(
        "workload = 'sum'\nrounds = 1\nslice = true\nvoxels = 20\nsamples = 10\n"
        "[sweep]\ninput = ['in.npz', 'random']\n"
    )
    volume, flat = polytrig.json("run", "slice.toml", "-o", "out", "--device", "cpu")["records"]
    image, errors = np.load(tmp_path / "out" / volume["slice"])
    assert error(image, np.linalg.norm(exact(**given)[:, :, 1], axis=-1)) < 1e-6
    assert 0 < errors.max() < 1e-4 * image.max()
    assert "slice" not in flat


def test_the_real_scan(polytrig, shared, tmp_path, device):
    scan = dict(np.load(shared("mri/spiral_20_coils.npz")))
    np.savez(tmp_path / "in.npz", **{**scan, "x": scan["x"][::8, ::8]})
    options = ["--device", device, "--check", "full", "--tolerance", "1e-3"]
    report = polytrig.json("sum", "in.npz", "-o", "out.npy", *options)
    assert report["shape"] == [24, 24, 20] and report["meets_tolerance"]


def test_the_real_field_camera(summed, shared, device):
    camera = np.load(shared("mri/field_camera_spiral.npz"))
    x, y, z = np.random.default_rng(1).uniform(-0.1, 0.1, (3, 200))
    r2 = x * x + y * y + z * z
    terms = [1 + 0 * x, x, y, z, x * y, y * z, 3 * z * z - r2, x * z, x * x - y * y]
    terms += [3 * x * x * y - y**3, x * y * z, (5 * z * z - r2) * y, 5 * z**3 - 3 * z * r2]
    terms += [(5 * z * z - r2) * x, (x * x - y * y) * z, x**3 - 3 * x * y * y]
    terms += [z * z, x * x + y * y, x * z, y * z]
    k = np.hstack([camera["harmonics"], camera["concomitant"]])
    given = {"x": np.stack(terms, -1), "k": k, "w": np.exp(30j * x)}
    out, _ = summed(given, "--device", device, "--adjoint", "--unit", "radians")
    assert error(out, exact(k, given["x"], given["w"], -1j)) < 1e-4
