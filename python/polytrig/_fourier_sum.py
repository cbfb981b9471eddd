"""The Fourier sum as an operator. docs/fourier-sum.md is its manual."""

import ctypes
import math
import threading
import weakref
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from polytrig._arrays import NumPyArrays, Shape, adopt, device_name, like
from polytrig._c_interface import CPU, TYPE_NAMES, UNITS, ChoiceStruct, c_library, raise_error
from polytrig._errors import InputError
from polytrig._installation import load_nvrtc_from_pip

# An array of NumPy, PyTorch or CuPy, or of another library that offers DLPack.
Array = TypeVar("Array")


@dataclass(frozen=True)
class Choice:
    """What a plan chose for one kind of call, and why."""

    method: str
    reason: str
    expected_error: float
    """By the measure of the tolerance."""
    workspace_bytes: int
    """All the memory that the plan holds now."""

    def __str__(self) -> str:
        return f"{self.method}: {self.reason}"


class FourierSum:
    """out[v, c] = Σ_s w[s, c] exp(sign 2πi x[v]·k[s]), planned once and applied many times.

    `x` and `k` are real arrays of shape (..., D), with 1 to 32 terms, both on the CPU or both on
    one GPU. The plan keeps its own copy of them. With unit="radians" there is no factor 2π.

    Each column keeps ‖out − exact‖₂ ≤ tolerance × max(‖exact‖₂, √V ‖w‖₂), for V points in `x`.
    The tolerance may be from 1e-12 to 1e-2; below 2e-7 it needs weights in double precision.

    Bad input raises InputError, which is a ValueError, and a lack of memory raises MemoryError.
    """

    def __init__(
        self,
        x: Any,
        k: Any,
        tolerance: float = 1e-4,
        sign: int = +1,
        unit: Literal["turns", "radians"] = "turns",
    ) -> None:
        if sign not in (+1, -1):
            raise InputError(f"the sign must be +1 or -1, not {sign!r}")
        if unit not in UNITS:
            raise InputError(f"the unit must be 'turns' or 'radians', not {unit!r}")
        (x_library, x), (k_library, k) = adopt(x, "x"), adopt(k, "k")
        if x_library.tracks_derivative(x) or k_library.tracks_derivative(k):
            raise InputError("the sum is differentiable only in the weights; detach x and k")
        x, k = x_library.readable(x, "x"), k_library.readable(k, "k")

        self._library, self._device = x_library, x_library.device(x)
        if self._device != CPU:
            load_nvrtc_from_pip()
        if type(k_library) is not type(x_library):
            k_library.synchronize(k_library.device(k))  # The plan waits only for x's stream.
        self._plan = ctypes.c_void_p()
        arrays = x_library.describe(x), k_library.describe(k)
        options = float(tolerance), int(sign), UNITS.index(unit), x_library.stream(self._device)
        if status := c_library().polytrig_plan_create(ctypes.byref(self._plan), *arrays, *options):
            raise_error(status)
        weakref.finalize(self, c_library().polytrig_plan_destroy, self._plan).atexit = False

        self._execute = c_library().polytrig_plan_execute
        self._lock = threading.Lock()  # A plan serves one thread at a time.
        self._x_shape: Shape = tuple(x.shape[:-1])
        self._k_shape: Shape = tuple(k.shape[:-1])
        self._result_shapes: dict[tuple[bool, Shape], Shape] = {}
        self._settings = f"terms={x.shape[-1]}, {tolerance=}, sign={int(sign):+}, {unit=}"

    @property
    def x_shape(self) -> Shape:
        """x's shape without its last axis: that of a result with no axis of columns."""
        return self._x_shape

    @property
    def k_shape(self) -> Shape:
        """k's shape without its last axis: that of weights with no axis of columns."""
        return self._k_shape

    def __call__(self, w: Array, *, out: Array | None = None) -> Array:
        """The sum, for weights of shape `k_shape` or `k_shape + (C,)`.

        The result is complex, with the weights' precision, library and device. With `out`, nothing
        is allocated. On a GPU the work is queued on the current stream of the weights' library.
        """
        result: Array = self._apply(False, w, out)
        return result

    def adjoint(self, w: Array, *, out: Array | None = None) -> Array:
        """back[s, c] = Σ_v w[v, c] exp(−sign 2πi x[v]·k[s]), for w of leading shape `x_shape`."""
        result: Array = self._apply(True, w, out)
        return result

    def prepare(
        self, columns: int = 1, dtype: DTypeLike | Any = "complex64", adjoint: bool = False
    ) -> Choice:
        """Chooses, compiles and allocates as the first such call would, and says what it chose.

        `dtype` is the weights' type, from NumPy or PyTorch.
        """
        name = str(dtype)[6:] if str(dtype).startswith("torch.") else np.dtype(dtype).name
        if name not in TYPE_NAMES:
            raise InputError(f"the weights' type must be one of {', '.join(TYPE_NAMES)}: {name}")
        kind, choice = (bool(adjoint), TYPE_NAMES.index(name), columns), ChoiceStruct()
        with self._lock:
            if status := c_library().polytrig_plan_prepare(self._plan, *kind, choice):
                raise_error(status)
            method, reason = choice.method.decode(), choice.reason.decode()
        return Choice(method, reason, choice.expected_error, choice.workspace_bytes)

    def set_method(self, method: str | None) -> None:
        """For experiments: later calls use this method whatever its error. None undoes that."""
        with self._lock:
            if status := c_library().polytrig_plan_set_method(self._plan, (method or "").encode()):
                raise_error(status)

    def as_linear_operator(self, dtype: DTypeLike = np.complex128) -> Any:
        """A scipy.sparse.linalg.LinearOperator on flat NumPy vectors, computing in `dtype`.

        If the plan is on a GPU, each product copies its vector there and back.
        """
        from scipy.sparse.linalg import LinearOperator

        if (element := np.dtype(dtype)) not in (np.complex64, np.complex128):
            raise InputError(f"the operator's type must be complex64 or complex128, not {element}")

        def product(is_adjoint: bool, vectors: Any) -> Any:
            columns = np.shape(vectors)[1:]
            leading, other = self._leading_shapes(is_adjoint)
            w = np.asarray(vectors, element).reshape(leading + columns)
            result = self._apply(is_adjoint, self._library.from_host(w, self._device), None)
            return self._library.to_host(result).reshape(math.prod(other), *columns)

        return LinearOperator(
            (math.prod(self._x_shape), math.prod(self._k_shape)),
            matvec=lambda vector: product(False, vector),
            matmat=lambda vectors: product(False, vectors),
            rmatvec=lambda vector: product(True, vector),
            rmatmat=lambda vectors: product(True, vectors),
            dtype=element,
        )

    def __repr__(self) -> str:
        shapes = f"x_shape={self._x_shape}, k_shape={self._k_shape}"
        return f"<FourierSum on {device_name(self._device)}: {shapes}, {self._settings}>"

    def __reduce__(self) -> str:
        raise TypeError("a FourierSum cannot be copied or pickled; make another from x and k")

    def _leading_shapes(self, is_adjoint: bool) -> tuple[Shape, Shape]:
        """Those of the weights and of the result."""
        return (self._x_shape, self._k_shape) if is_adjoint else (self._k_shape, self._x_shape)

    def _result_shape(self, is_adjoint: bool, weights_shape: Shape) -> Shape:
        leading, other = self._leading_shapes(is_adjoint)
        rank = len(leading)
        if weights_shape[:rank] != leading or len(weights_shape) > rank + 1:
            hint = "; it seems to be transposed" if weights_shape[1:] == leading else ""
            raise InputError(
                f"w has the shape {weights_shape}, but must have the leading shape of "
                f"{'x' if is_adjoint else 'k'}, {leading}, and at most one more axis for the "
                f"columns{hint}"
            )
        return other + weights_shape[rank:]

    def _apply(self, is_adjoint: bool, given: Any, given_out: Any) -> Any:
        library, w = adopt(given, "w")
        if library.tracks_derivative(w):
            if given_out is not None:
                raise InputError("w requires a gradient, which a call with out= cannot give")
            return library.differentiably(self, is_adjoint, w)
        if given_out is None:
            out = self._sum(is_adjoint, library, w, None)
            return out if w is given else like(given, out)

        out_library, out = adopt(given_out, "out")
        if type(out_library) is not type(library) or not hasattr(out, "shape"):
            kinds = f"{type(given_out).__name__}, and w is a {type(given).__name__}"
            raise InputError(f"out must be an array of w's library and device; it is a {kinds}")
        if library.tracks_derivative(out):
            raise InputError("out requires a gradient, and cannot be overwritten")
        library.check_writable(out)
        self._sum(is_adjoint, library, w, out)
        return given_out

    def _sum(self, is_adjoint: bool, library: NumPyArrays, w: Any, out: Any) -> Any:
        w = library.readable(w, "w")
        kind = is_adjoint, w.shape
        if (shape := self._result_shapes.get(kind)) is None:
            shape = self._result_shapes[kind] = self._result_shape(is_adjoint, tuple(w.shape))
        if out is None:
            out = library.empty_result(w, shape)
        weights, result = library.describe(w), library.describe(out)
        stream = ctypes.c_void_p(library.stream(library.device(w)))
        with self._lock:
            if status := self._execute(self._plan, is_adjoint, weights, result, stream):
                raise_error(status)
        return out
