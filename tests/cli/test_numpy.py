"""MRI-Q on arrays as NumPy's users save them."""

import zipfile

import numpy as np
import pytest

SAMPLES = ("kx", "ky", "kz", "phiR", "phiI")
VOXELS = ("x", "y", "z")


@pytest.fixture
def arrays():
    random = np.random.default_rng(5)
    shapes = {**dict.fromkeys(SAMPLES, (5, 7)), **dict.fromkeys(VOXELS, (2, 3, 4))}
    return {name: random.uniform(-2, 2, shape).astype("f4") for name, shape in shapes.items()}


@pytest.fixture
def compute(polytrig, tmp_path):
    def run(name, output="q.npy"):
        polytrig("mriq", "-i", name, "-o", output, "--method", "poly:11")
        return np.load(tmp_path / output)

    return run


def test_output_is_the_sum_that_numpy_computes(arrays, compute, tmp_path):
    np.savez(tmp_path / "in.npz", **arrays)
    a = {name: values.ravel().astype("f8") for name, values in arrays.items()}
    turns = sum(np.outer(a[axis], a["k" + axis]) for axis in VOXELS)
    expected = np.exp(2j * np.pi * turns) @ (a["phiR"] ** 2 + a["phiI"] ** 2)

    q = compute("in.npz")
    assert q.dtype == np.complex64
    assert np.linalg.norm(q - expected) < 1e-5 * np.linalg.norm(expected)
    parts = compute("in.npz", "q.NPZ")
    assert np.array_equal(parts["Qr"] + 1j * parts["Qi"], q)


@pytest.mark.parametrize(
    "change",
    [
        lambda a: a.astype("<f8"),
        lambda a: a.astype(">f4"),
        lambda a: np.asfortranarray(a.astype(">f8")),
        np.asfortranarray,
        lambda a: a.reshape(-1, 1),
    ],
    ids=["float64", "big-endian", "all-at-once", "fortran", "column"],
)
def test_type_order_and_byte_order_change_nothing(arrays, compute, tmp_path, change):
    np.savez(tmp_path / "plain.npz", **arrays)
    # Changing only some of the arrays shows that their elements still pair up.
    np.savez(tmp_path / "other.npz", **arrays | {n: change(arrays[n]) for n in ("ky", "phiI", "z")})
    assert np.array_equal(compute("other.npz"), compute("plain.npz"))


def test_other_ways_of_saving_change_nothing(arrays, compute, tmp_path):
    np.savez(tmp_path / "plain.npz", **arrays)
    np.savez_compressed(tmp_path / "packed.npz", notes=np.array([{"by": "me"}]), **arrays)
    phi = np.asfortranarray(arrays["phiR"] + 1j * arrays["phiI"]).astype(">c16")
    np.savez(tmp_path / "phi.npz", Phi=phi, **{n: a for n, a in arrays.items() if "phi" not in n})
    (tmp_path / "données 1").mkdir()
    for name, values in arrays.items():
        with open(tmp_path / "données 1" / f"{name.upper()}.npy", "wb") as file:
            np.lib.format.write_array(file, values, version=(2, 0))

    for name in ("packed.npz", "phi.npz", "données 1"):
        assert np.array_equal(compute(name), compute("plain.npz")), name


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("limit", [0, 300], ids=["every-number", "some-numbers"])
def test_a_small_zip64_archive_is_read(arrays, compute, tmp_path, monkeypatch, save, limit):
    np.savez(tmp_path / "plain.npz", **arrays)
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", limit)
    save(tmp_path / "wide.npz", **arrays)
    # Some writers leave the real numbers to the zip64 end record alone.
    whole = (tmp_path / "wide.npz").read_bytes()
    (tmp_path / "wide.npz").write_bytes(whole[:-14] + b"\xff" * 12 + whole[-2:])
    assert np.array_equal(np.load(tmp_path / "wide.npz")["kx"], arrays["kx"])
    assert np.array_equal(compute("wide.npz"), compute("plain.npz"))


def test_a_saved_input_and_output_are_read_back(polytrig, tmp_path):
    common = ("mriq", "--method", "poly:7")
    polytrig(*common, "-i", "spiral,samples=40,voxels=27", "--save-input", "in.npz", "-o", "q.npy")
    assert zipfile.ZipFile(tmp_path / "in.npz").testzip() is None
    assert np.load(tmp_path / "in.npz")["phiR"].shape == (40,)
    assert polytrig.json(*common, "-i", "in.npz", "--reference", "q.npy")["rel_l2_error"] == 0


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("kz", None, "no array called 'kz'"),
        ("kz", np.zeros(34), "kz has 34 values, but kx has 35"),
        ("kz", np.zeros((7, 5)), "kz has shape (7, 5)"),
        ("x", np.full(24, np.nan), "x[0] is NaN"),
        ("x", np.zeros(24, complex), "x is complex"),
        ("x", np.array(["1"] * 24), "type '<U1'"),
        ("x", np.zeros(24, object), "Python objects"),
        ("x", np.zeros(24, [("a", "f4")]), "named fields"),
    ],
)
def test_a_bad_array_is_named(polytrig, arrays, tmp_path, name, values, message):
    changed = {n: a for n, a in (arrays | {name: values}).items() if a is not None}
    np.savez(tmp_path / "in.npz", **changed)
    assert message in polytrig.refusal("mriq", "-i", "in.npz")


def test_a_damaged_file_is_refused(polytrig, arrays, tmp_path):
    np.savez(tmp_path / "in.npz", **arrays)
    whole = (tmp_path / "in.npz").read_bytes()
    (tmp_path / "cut.npz").write_bytes(whole[:-40])
    (tmp_path / "hit.npz").write_bytes(whole.replace(arrays["ky"].tobytes()[:4], b"\0\0\0\0"))
    np.save(tmp_path / "one.npy", arrays["x"])

    assert "truncated" in polytrig.refusal("mriq", "-i", "cut.npz")
    assert "array 'ky': its checksum is wrong" in polytrig.refusal("mriq", "-i", "hit.npz")
    assert "single array" in polytrig.refusal("mriq", "-i", "one.npy")
