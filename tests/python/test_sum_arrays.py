"""FourierSum takes the arrays that people have, returns their kind, and refuses by name."""

import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sums import cupy_with_device, error_of, exact_sum, small_problem, torch_on

from polytrig import FourierSum, InputError


@pytest.mark.parametrize("columns", [(), (1,), (3,)])
def test_the_result_has_the_weights_kind_and_x_s_shape(library, columns):
    x, k, w = small_problem(samples=(5, 10), columns=columns)
    op = FourierSum(library.send(x), library.send(k))
    weights = library.send(w)
    out = op(weights)
    assert type(out) is type(weights) and out.dtype == weights.dtype
    assert getattr(out, "device", None) == getattr(weights, "device", None)
    assert error_of(library.fetch(out), x, k, w) <= 1e-4
    assert tuple(op.adjoint(out).shape) == w.shape
    assert (op.x_shape, op.k_shape) == ((6, 7), (5, 10))


def test_strides_do_not_change_a_bit(library):
    x, k, w = small_problem()
    send, fetch = library.send, library.fetch
    expected = fetch(FourierSum(send(x), send(k))(send(w)))

    spaced_x = send(np.repeat(x, 2, axis=1))[:, ::2]
    op = FourierSum(spaced_x, send(k.T.copy()).T)
    assert np.array_equal(fetch(op(send(w.T.copy()).T)), expected)
    if not library.name.startswith("torch"):
        assert np.array_equal(fetch(op(send(w[::-1, ::-1])[::-1, ::-1])), expected)

    repeated = library.module.broadcast_to(send(w[:, :1]), w.shape)
    assert np.array_equal(fetch(op(repeated)), fetch(op(send(np.repeat(w[:, :1], 3, axis=1)))))

    frame = send(np.zeros((7, 6, 6), np.complex64))
    out = frame.swapaxes(0, 1)[..., ::2]
    assert op(send(w), out=out) is out
    assert np.array_equal(fetch(out), expected) and not fetch(frame)[..., 1::2].any()


@pytest.mark.parametrize(
    ("dtype", "result"), [("f2", "c8"), ("f4", "c8"), ("f8", "c16"), ("i4", "c16"), ("?", "c16")]
)
def test_real_weights_give_a_complex_result(library, dtype, result):
    x, k, w = small_problem()
    w = (w.real * 3).astype(dtype)
    out = library.fetch(FourierSum(library.send(x), library.send(k))(library.send(w)))
    assert out.dtype == result and error_of(out, x, k, w) <= 1e-4


def test_a_nan_spoils_only_its_own_column(library):
    x, k, w = small_problem()
    w[7, 1] = np.nan
    out = library.fetch(FourierSum(library.send(x), library.send(k))(library.send(w)))
    assert np.isnan(out[..., 1]).all()
    assert error_of(out[..., ::2], x, k, w[:, ::2]) <= 1e-4


@pytest.mark.parametrize("empty", ["voxels", "samples", "columns"])
def test_an_axis_may_be_empty(library, empty):
    x, k, w = small_problem(**{empty: (0,)})
    out = library.fetch(FourierSum(library.send(x), library.send(k))(library.send(w)))
    assert out.shape == x.shape[:-1] + w.shape[1:] and not out.any()


def test_the_plan_keeps_its_own_coordinates(library):
    x, k, w = small_problem()
    points = library.send(x)
    op = FourierSum(points, library.send(k))
    points *= 0
    assert error_of(library.fetch(op(library.send(w))), x, k, w) <= 1e-4


def test_mistakes_are_refused_by_name(library):
    x, k, w = map(library.send, small_problem())
    op = FourierSum(x, k)
    not_finite = library.send(np.array([[0, 1, 2], [3, np.inf, 5]]))
    for mistake, message in [
        (lambda: op(w.T), "transposed"),
        (lambda: op(w[:-1]), r"\(49, 3\).*\(50,\)"),
        (lambda: op.adjoint(w), r"leading shape of x, \(6, 7\)"),
        (lambda: op(w, out=op(w)[1:]), "shape"),
        (lambda: op(w, out=op(w).real), "complex"),
        (lambda: op(w, out=[0]), "out must be an array"),
        (lambda: FourierSum(x, k[:, :2]), "terms"),
        (lambda: FourierSum(x, w), "real"),
        (lambda: FourierSum(x, not_finite), "finite"),
        (lambda: FourierSum(x, k, tolerance=0.5), "tolerance"),
        (lambda: FourierSum(x, k, tolerance=1e-9)(w), "2e-0?7"),
        (lambda: FourierSum(x, k, sign=2), "sign"),
        (lambda: FourierSum(x, k, unit="degrees"), "unit"),
        (lambda: FourierSum(x * 1e13, k), "turns"),
    ]:
        with pytest.raises(InputError, match=message):
            mistake()
    assert op(w).shape == (6, 7, 3)


def test_numpy_s_unusual_arrays_are_read():
    x, k, w = small_problem()
    op = FourierSum(x, k)
    expected = op(w)
    packed = np.zeros(w.shape, [("flag", "u1"), ("value", "c8")])
    packed["value"] = w
    locked = w.copy()
    locked.flags.writeable = False
    for weights in (w.astype(">c8"), packed["value"], locked, np.ma.array(w)):
        assert np.array_equal(op(weights), expected)
    assert np.array_equal(FourierSum(x.tolist(), k.astype(">f8"))(w), expected)
    assert FourierSum([0.25], [[1], [2]], 1e-9)([1, 1]) == pytest.approx(1j - 1)

    for weights, message in [(w.astype(str), "type"), (np.ma.masked_less(w.real, 0), "masked")]:
        with pytest.raises(InputError, match=message):
            op(weights)
    with pytest.raises(InputError, match="at most 8"):
        FourierSum(np.zeros((1,) * 9), k)
    expected.flags.writeable = False
    with pytest.raises(InputError, match="read-only"):
        op(w, out=expected)


class OnlyDLPack:
    """An array of some other library."""

    def __init__(self, array):
        self._array = array

    def __dlpack__(self, **options):
        return self._array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self._array.__dlpack_device__()


class WithNamespace(OnlyDLPack):
    from_dlpack = classmethod(lambda cls, array: cls(array))

    def __array_namespace__(self):
        return WithNamespace


def test_other_libraries_come_by_dlpack():
    x, k, w = small_problem()
    op = FourierSum(OnlyDLPack(x), OnlyDLPack(k.T.copy().T))
    assert error_of(op(OnlyDLPack(w)), x, k, w) <= 1e-4
    out = op(WithNamespace(w))
    assert isinstance(out, WithNamespace) and np.array_equal(np.from_dlpack(out), op(w))


def test_other_libraries_come_by_dlpack_on_a_gpu():
    cupy, torch = cupy_with_device(), torch_on("cuda")
    x, k, w = small_problem()
    points, samples, weights = (OnlyDLPack(torch.from_numpy(a).cuda()) for a in (x, k, w))
    out = FourierSum(points, samples)(weights)
    assert isinstance(out, cupy.ndarray) and error_of(out.get(), x, k, w) <= 1e-4


def test_out_allocates_nothing():
    x, k, w = small_problem(voxels=(20_000,), samples=(4,))
    op = FourierSum(x, k)
    out = op(w)
    tracemalloc.start()
    op(w, out=out)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < out.nbytes / 100


def test_threads_may_have_a_plan_each_or_share_one():
    x, k, w = small_problem(voxels=(300,), samples=(200,))
    shared_op = FourierSum(x, k)
    expected = shared_op(w)
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda n: (shared_op if n % 2 else FourierSum(x, k))(w), range(16))
        assert all(np.array_equal(result, expected) for result in results)


def test_the_plan_says_what_it_chose(library):
    x, k, w = map(library.send, small_problem(dtype=np.complex128))
    loose, tight = (FourierSum(x, k, t).prepare(3, w.dtype) for t in (1e-2, 1e-11))
    assert loose.method != tight.method and tight.method in str(tight) and tight.reason
    assert tight.expected_error <= 1e-11 < loose.expected_error <= 1e-2

    op = FourierSum(x, k, 1e-2)
    op.set_method(tight.method)
    assert error_of(library.fetch(op(w)), *map(library.fetch, (x, k, w))) <= 1e-11
    assert "x_shape=(6, 7)" in repr(op)
    with pytest.raises(TypeError, match="pickled"):
        pickle.dumps(op)


def test_scipy_solves_with_it(library):
    linalg = pytest.importorskip("scipy.sparse.linalg")
    x, k, w = small_problem(samples=(2, 5), columns=(), dtype=np.complex128)
    matrix = exact_sum(x.reshape(42, 3), k.reshape(10, 3), np.eye(10))
    operator = FourierSum(library.send(x), library.send(k), 1e-10).as_linear_operator()
    assert isinstance(operator, linalg.LinearOperator) and operator.shape == (42, 10)
    assert np.allclose(operator @ np.eye(10), matrix, rtol=0, atol=1e-9)
    assert np.allclose(operator.H @ np.eye(42), matrix.conj().T, rtol=0, atol=1e-9)
    solution = linalg.lsqr(operator, matrix @ w.ravel(), atol=1e-10, btol=1e-10)[0]
    assert np.allclose(solution, w.ravel(), rtol=0, atol=1e-7)
