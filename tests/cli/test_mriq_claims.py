"""What `polytrig mriq` says of its error is true, and it destroys nothing that it reads."""

import json

import numpy as np
import pytest

CPU = ("--device", "cpu")


def save(path, k, x, **more):
    arrays = dict(zip(("kx", "ky", "kz", "x", "y", "z"), (*k, *x), strict=True))
    np.savez(path, **arrays | {"phi": np.ones(len(k[0]), complex)} | more)


def save_doubles(folder, k_scale):
    """Writes doubles.npz, and returns its Q."""
    random = np.random.default_rng(0)
    k, x = random.uniform(-k_scale, k_scale, (3, 512)), random.uniform(-0.02, 0.02, (3, 256))
    save(folder / "doubles.npz", k, x)
    return np.exp(2j * np.pi * x.T @ k).sum(1)


def relative_error(path, exact):
    return np.linalg.norm(np.load(path) - exact) / np.linalg.norm(exact)


@pytest.mark.parametrize(
    ("k_scale", "method", "most"),
    [(1e6, "sinf", 1e-6), (1e6, "best", 3e-4), (1e4, "sinf", 2e-4), (1e4, "sinf,phases=f64", 1e-6)],
)
def test_errors_are_against_the_doubles(polytrig, tmp_path, k_scale, method, most):
    exact = save_doubles(tmp_path, k_scale)
    np.save(tmp_path / "exact.npy", exact)
    arguments = ("mriq", "-i", "doubles.npz", "--method", method, "-o", "q.npy")
    for reference in ((), ("--reference", "exact.npy")):
        report = polytrig.json(*arguments, *reference)
        error = relative_error(tmp_path / "q.npy", exact)
        assert report["rel_l2_error"] == pytest.approx(error, rel=1e-3)
        assert error < most


def test_big_integers_are_not_rounded(polytrig, tmp_path):
    k = np.array([[2**30 + 1], [0], [0]])
    save(tmp_path / "in.npz", k, np.full((3, 1), 0.25))
    assert polytrig.json("mriq", "-i", "in.npz", "-o", "q.npy")["passes_tolerance"]
    assert np.load(tmp_path / "q.npy")[0] == pytest.approx(1j, abs=1e-3)


def test_rounding_the_input_is_blamed_only_if_it_misses_the_budget(polytrig, tmp_path):
    save_doubles(tmp_path, 1e4)
    arguments = ("mriq", "-i", "doubles.npz", "--method")
    assert "rounding this input" in polytrig(*arguments, "sinf", "--max-rel-l2", 1e-6).stderr
    assert "rounding this input" not in polytrig(*arguments, "poly:3", "--max-rel-l2", 1e-3).stderr
    assert "phases=f64" in polytrig.json(*arguments, "best", "--max-rel-l2", 1e-6)["kernel"]


def test_saving_keeps_the_doubles_or_says_that_it_cannot(polytrig, tmp_path):
    save_doubles(tmp_path, 1e6)
    arguments = ("mriq", "-i", "doubles.npz", "--method", "sinf", "--save-input")
    assert "rounds this input" not in polytrig(*arguments, "copy.npz").stderr
    kept, given = np.load(tmp_path / "copy.npz"), np.load(tmp_path / "doubles.npz")
    assert np.array_equal(kept["kx"], given["kx"])
    assert "rounds this input" in polytrig(*arguments, "copy.bin").stderr


@pytest.mark.parametrize("check", ["auto", "full"])
def test_best_passes_on_a_line_of_voxels_that_a_sample_misses(polytrig, tmp_path, check):
    axis = (np.arange(64) - 32) / 64
    k = np.random.default_rng(1).uniform(-32, 32, (3, 2048))
    k[2] = 1
    z, y, x = np.meshgrid(axis, axis, axis, indexing="ij")
    save(tmp_path / "plane.npz", k, (x, y, z))
    polytrig("mriq", "-i", "plane.npz", "-o", "q.npy", "--check", check, *CPU)

    along_x, along_y = (np.exp(2j * np.pi * np.outer(axis, k[i])) for i in (0, 1))
    exact = np.multiply.outer(np.exp(2j * np.pi * axis), along_y @ along_x.T).ravel().view(float)
    error = abs(np.load(tmp_path / "q.npy").view(np.float32) - exact)
    assert np.all(error <= np.maximum(1e-4 * abs(exact).max(), 0.002 * abs(exact)))


def test_a_sampled_error_is_unbiased_and_says_that_it_is_sampled(polytrig):
    source = "scattered,samples=8192,voxels=32768,decades=0"
    arguments = ("mriq", "-i", source, "--method", "poly:7", *CPU)
    sampled, full = polytrig.json(*arguments), polytrig.json(*arguments, "--check", "full")
    assert sampled["rel_l2_error"] == pytest.approx(full["rel_l2_error"], rel=0.05)
    assert (sampled["sampled"], full["sampled"]) == (True, False)
    lines = polytrig(*arguments).stdout.splitlines()
    assert any(line.startswith("poly:7") and line.endswith("pass (sampled)") for line in lines)
    assert lines[-1].startswith("These figures are from a sample")

    budget = 0.9 * full["rel_l2_error"]
    best = polytrig.json("mriq", "-i", source, "--max-rel-l2", budget, *CPU)
    assert best["kernel"].startswith("poly:9")


def test_the_users_budget_is_the_verdict(polytrig):
    arguments = ("mriq", "-i", "scattered,voxels=99", "--method")
    missed = (*arguments, "poly:9", "--max-rel-l2", "1e-9")
    heading, row = polytrig(*missed).stdout.splitlines()[-2:]
    assert heading.endswith("Budget 1e-09")
    assert row.endswith("FAIL")
    report = polytrig.json(*missed)
    assert (report["meets_budget"], report["passes_tolerance"]) == (False, True)
    report = polytrig.json(*arguments, "poly:3", "--max-rel-l2", "0.5")
    assert (report["meets_budget"], report["passes_tolerance"]) == (True, False)


def test_a_record_has_the_budget_and_the_error_as_given(polytrig, tmp_path):
    exact = save_doubles(tmp_path, 1e4)
    polytrig("mriq", "-i", "doubles.npz", "--method", "sinf", "-o", "q.npy")
    (tmp_path / "c.toml").write_text(
        'workload = "mriq"\ninput = "doubles.npz"\nmethod = "sinf"\nmax_error = 1e-6\n'
    )
    polytrig("run", "c.toml", "-o", "out")
    records = map(json.loads, (tmp_path / "out" / "results.jsonl").read_text().splitlines())
    errors = next(r["errors"] for r in records if r.get("details", {}).get("name") == "sinf")
    assert errors["rel_l2"] == pytest.approx(relative_error(tmp_path / "q.npy", exact), rel=1e-2)
    assert (errors["meets_budget"], errors["input_rounding_misses_budget"]) == (False, True)


@pytest.mark.parametrize(
    "arguments",
    [
        ("-o", "in/x.npy"),
        ("-o", "in/../in/K_X.NPY"),
        ("-o", "in/phiR.npy"),
        ("-o", "link.npy"),
        ("-o", "hard.npy"),
        ("-o", "dangling.npy"),
        ("--save-input", "in/x.npy"),
        ("-o", "a.npz", "--save-input", "./a.npz"),
        ("-o", "to_a.npz", "--save-input", "a.npz"),
        ("-o", "ref/Q.npy", "--reference", "ref"),
    ],
)
def test_nothing_that_is_read_or_written_is_overwritten(polytrig, tmp_path, arguments):
    for name in ("in/kx", "in/ky", "in/kz", "in/x", "in/y", "in/z", "in/phi", "ref/Q"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        np.save(tmp_path / name, np.ones(1))
    (tmp_path / "link.npy").symlink_to("in/y.npy")
    (tmp_path / "hard.npy").hardlink_to(tmp_path / "in/z.npy")
    (tmp_path / "dangling.npy").symlink_to("in/phi_i.npy")
    (tmp_path / "to_a.npz").symlink_to("a.npz")

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = files()
    assert "would overwrite" in polytrig.refusal("mriq", "-i", "in", *arguments)
    assert files() == before
    polytrig("mriq", "-i", "in", "-o", "in/Q.npy", "--method", "sinf")


def test_messages_use_the_users_arrays(polytrig, tmp_path):
    zeros = np.zeros((3, 1))
    save(tmp_path / "extra.npz", zeros, zeros, t=[0.0025], b0=[100.0])
    note = polytrig("mriq", "-i", "extra.npz", "--method", "sinf").stderr
    assert "ignored" in note
    assert "'b0', 't'" in note
    save(tmp_path / "coils.npz", zeros, zeros, phi=np.ones((1, 8), complex))
    assert "phi has 8 values, but kx has 1" in polytrig.refusal("mriq", "-i", "coils.npz")
    save(tmp_path / "nan.npz", zeros, zeros, phi=[complex(1, np.nan)])
    assert "phi[0] is NaN" in polytrig.refusal("mriq", "-i", "nan.npz")
