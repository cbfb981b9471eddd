"""FourierSum keeps its tolerance: on seeded problems, against FINUFFT, and on real MRI data."""

import numpy as np
import pytest
from sums import error_of, exact_sum, gaussian

from polytrig import FourierSum


def random_problem(seed):
    """Every argument is drawn: terms, columns, sizes, types, range, tolerance, sign and unit."""
    random = np.random.default_rng(seed)
    terms = random.choice([1, 2, 3, 4, random.integers(5, 32), 32])
    columns = random.choice([1, 2, 8, random.integers(3, 41)])
    voxels, samples = np.exp(random.uniform(0, np.log(500), 2)).astype(int)
    tolerance = 10.0 ** -random.uniform(2, 12 if seed % 2 else 6.5)
    turns = 10.0 ** random.uniform(-1, min(9, 13 + np.log10(tolerance)))
    # Terms of very different size, as with metres beside seconds.
    scales = 10.0 ** random.uniform(-4, 4, terms)
    x = random.uniform(-1, 1, (voxels, terms)) * scales
    k = random.uniform(-1, 1, (samples, terms)) / scales * turns / terms
    x, k = (a.astype(random.choice(["f4", "f8"])) for a in (x, k))

    sizes = 10.0 ** random.uniform(-6, 6, columns)
    dtype = np.complex128 if seed % 2 else np.complex64
    w, y = (
        (gaussian(random, n, columns, dtype="c16") * sizes).astype(dtype) for n in (samples, voxels)
    )
    settings = {
        "sign": int(random.choice([-1, 1])),
        "unit": str(random.choice(["turns", "radians"])),
    }
    return x, k, w, y, tolerance, settings


@pytest.mark.parametrize("seed", range(48))
def test_a_random_problem_and_its_adjoint_keep_the_tolerance(device_library, seed):
    send, fetch = device_library.send, device_library.fetch
    x, k, w, y, tolerance, settings = random_problem(seed)
    op = FourierSum(send(x), send(k), tolerance, **settings)
    out, back = fetch(op(send(w))), fetch(op.adjoint(send(y)))

    assert out.dtype == back.dtype == w.dtype
    assert error_of(out, x, k, w, **settings) <= tolerance
    assert error_of(back, k, x, y, -settings["sign"], settings["unit"]) <= tolerance

    # <y, A w> = <A' y, w> in each column, as far as the two tolerances promise.
    w, y, out, back = (a.astype(np.complex128) for a in (w, y, out, back))
    gap = np.abs((y.conj() * out).sum(0) - (back.conj() * w).sum(0))
    size = {
        name: np.linalg.norm(a, axis=0) for name, a in dict(w=w, y=y, out=out, back=back).items()
    }
    allowed = size["y"] * np.maximum(size["out"], np.sqrt(len(x)) * size["w"])
    allowed += size["w"] * np.maximum(size["back"], np.sqrt(len(k)) * size["y"])
    assert (gap <= tolerance * allowed).all()


@pytest.mark.parametrize("tolerance", [1e-2, 1e-4, 1e-6, 1e-11])
def test_a_regular_grid_with_constant_weights_keeps_the_tolerance(device_library, tolerance):
    send, fetch = device_library.send, device_library.fetch
    k = np.stack(np.mgrid[-12:12, -12:12], axis=-1)
    x = k / 32
    w = np.ones((24, 24), np.complex64 if tolerance >= 1e-6 else np.complex128)
    out = fetch(FourierSum(send(x), send(k), tolerance)(send(w)))
    assert error_of(out, x, k, w) <= tolerance


@pytest.mark.parametrize("tolerance", [1e-2, 1e-3, 1e-5, 1e-9, 1e-12])
def test_one_term_errs_by_at_most_three_tolerances_on_the_cpu(tolerance):
    x = np.random.default_rng(0).uniform(-1, 1, (2000, 3))
    w = np.ones(1, np.complex64 if tolerance >= 1e-6 else np.complex128)
    for turns in np.geomspace(1, 1e6, 13):
        k = np.full((1, 3), turns / 3.1)
        assert np.abs(FourierSum(x, k, tolerance)(w) - exact_sum(x, k, w)).max() <= 3 * tolerance


@pytest.mark.parametrize("sign", [+1, -1])
@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_it_agrees_with_finufft_s_type_3(dimensions, sign):
    finufft = pytest.importorskip("finufft")
    random = np.random.default_rng(dimensions)
    x, k = random.uniform(-2, 2, (150, dimensions)), random.uniform(-4, 4, (200, dimensions))
    w = gaussian(random, 200, dtype=np.complex128)
    transform = getattr(finufft, f"nufft{dimensions}d3")
    theirs = transform(*k.T.copy(), w, *x.T.copy(), isign=sign, eps=1e-12, nthreads=1)

    in_radians = FourierSum(x, k, 1e-11, sign, "radians")(w)
    in_turns = FourierSum(x, k / (2 * np.pi), 1e-11, sign)(w)
    for ours in (in_radians, in_turns):
        assert np.linalg.norm(ours - theirs) <= 1e-10 * np.linalg.norm(theirs)


@pytest.mark.parametrize("tolerance", [1e-3, 1e-5])
def test_the_real_scan_shows_a_disc_inside_a_ring(device_library, shared, tolerance):
    send, fetch = device_library.send, device_library.fetch
    scan = np.load(shared("mri/spiral_20_coils.npz"))
    x, k, w = scan["x"][::4, ::4], scan["k"], scan["w"]
    coil_images = fetch(FourierSum(send(x), send(k), tolerance)(send(w)))
    assert coil_images.shape == (48, 48, 20)
    assert error_of(coil_images[2::6, 2::6], x[2::6, 2::6], k, w) <= tolerance

    image = np.linalg.norm(coil_images, axis=-1)
    radius = np.hypot(*np.mgrid[-24:24, -24:24]).round()
    disc, gap, ring, outside = (image[radius == r].mean() for r in (3, 6, 10, 15))
    assert ring > disc > gap and disc > 3 * outside


@pytest.mark.parametrize("tolerance", [1e-3, 1e-5, 1e-10])
def test_the_measured_trajectory_with_twenty_terms(device_library, shared, tolerance):
    send, fetch = device_library.send, device_library.fetch
    camera = np.load(shared("mri/field_camera_spiral.npz"))
    k = np.concatenate([camera["harmonics"], camera["concomitant"]], axis=1)
    random = np.random.default_rng(0)
    x, y, z = random.uniform(-0.11, 0.11, (3, 150))
    r2 = x**2 + y**2 + z**2
    terms = [x**0, x, y, z, x * y, y * z, 3 * z**2 - r2, x * z, x**2 - y**2, 3 * x**2 * y - y**3]
    terms += [x * y * z, (5 * z**2 - r2) * y, 5 * z**3 - 3 * z * r2, (5 * z**2 - r2) * x]
    terms += [(x**2 - y**2) * z, x**3 - 3 * x * y**2, z**2, x**2 + y**2, x * z, y * z]
    points = np.stack(terms, axis=-1)
    image = gaussian(random, 150, 4, dtype=np.complex64 if tolerance > 1e-6 else np.complex128)

    op = FourierSum(send(points), send(k), tolerance, unit="radians")
    data = fetch(op.adjoint(send(image)))
    assert error_of(data, k, points, image, -1, "radians") <= tolerance
    assert error_of(fetch(op(send(data))), points, k, data, +1, "radians") <= tolerance
