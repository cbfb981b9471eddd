"""What the operator needs of an array library, and the implementations for NumPy and CuPy."""

import functools
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from polytrig._c_interface import CPU, TYPE_NAMES, pack_array
from polytrig._errors import InputError

Shape = tuple[int, ...]

_DLPACK_CPU_DEVICES = (1, 3)  # kDLCPU, kDLCUDAHost
_DLPACK_GPU_DEVICES = (2, 13)  # kDLCUDA, kDLCUDAManaged
_ELEMENTS = {np.dtype(name): element for element, name in enumerate(TYPE_NAMES)}


def device_name(device: int) -> str:
    return "the CPU" if device == CPU else f"GPU {device}"


class NumPyArrays:
    """The methods of this class are all that the operator asks of any library."""

    def readable(self, array: Any, name: str) -> Any:
        """The array itself if the C library can read it in place, and otherwise an exact copy."""
        if type(array) is not np.ndarray:
            if isinstance(array, np.ma.MaskedArray) and array.mask.any():
                raise InputError(f"{name} has masked elements; fill them first")
            array = np.asarray(array)
        return array if self._is_plain(array) else array.astype(_exact_type(array.dtype, name))

    def check_writable(self, out: Any) -> None:
        if not out.flags.writeable:
            raise InputError("out is read-only")
        self._check_plain(out)

    def describe(self, array: Any) -> bytes:
        """The polytrig_array of a readable array."""
        size = array.itemsize
        strides = [stride // size for stride in array.strides]
        element = _ELEMENTS[array.dtype]
        return pack_array(self._address(array), element, self.device(array), array.shape, strides)

    def empty_result(self, weights: Any, shape: Shape) -> Any:
        """A complex array with the weights' precision, on their device."""
        return np.empty(shape, np.promote_types(weights.dtype, np.complex64))

    def device(self, array: Any) -> int:
        return CPU

    def stream(self, device: int) -> int:
        """The library's current CUDA stream."""
        return 0

    def synchronize(self, device: int) -> None:
        """Waits for that stream."""

    def tracks_derivative(self, array: Any) -> bool:
        return False

    def differentiably(self, op: Any, is_adjoint: bool, w: Any) -> Any:
        """Applies a FourierSum to an array for which tracks_derivative holds."""
        raise NotImplementedError

    def from_host(self, array: Any, device: int) -> Any:
        return array

    def to_host(self, array: Any) -> Any:
        return array

    def _address(self, array: Any) -> Any:
        return array.ctypes.data

    def _is_plain(self, array: Any) -> bool:
        """Whether its type is one of the C library's, and its strides are whole elements."""
        if array.dtype not in _ELEMENTS or self._address(array) % array.dtype.alignment:
            return False
        return not any(stride % array.itemsize for stride in array.strides)

    def _check_plain(self, out: Any) -> None:
        if not self._is_plain(out):
            raise InputError(
                f"out must be complex64 or complex128, aligned and in this machine's byte order; "
                f"it is {out.dtype} with strides of {out.strides} bytes"
            )


class CuPyArrays(NumPyArrays):
    def __init__(self) -> None:
        self._cupy = sys.modules["cupy"]

    def readable(self, array: Any, name: str) -> Any:
        if self._is_plain(array):
            return array
        with array.device:
            return array.astype(_exact_type(array.dtype, name))

    def check_writable(self, out: Any) -> None:
        self._check_plain(out)

    def empty_result(self, weights: Any, shape: Shape) -> Any:
        with weights.device:
            return self._cupy.empty(shape, np.promote_types(weights.dtype, np.complex64))

    def device(self, array: Any) -> int:
        return int(array.device.id)

    def stream(self, device: int) -> int:
        return int(self._cupy.cuda.get_current_stream(device).ptr)

    def synchronize(self, device: int) -> None:
        self._cupy.cuda.get_current_stream(device).synchronize()

    def from_host(self, array: Any, device: int) -> Any:
        with self._cupy.cuda.Device(device):
            return self._cupy.asarray(array)

    def to_host(self, array: Any) -> Any:
        return array.get()

    def _address(self, array: Any) -> Any:
        return array.data.ptr


def _exact_type(dtype: np.dtype[Any], name: str) -> np.dtype[Any]:
    """The type of the C library that holds these values. Integers become float64, as in NumPy."""
    if dtype.kind in "biu":
        return np.dtype(np.float64)
    if dtype.kind in "fc" and (wide := np.promote_types(dtype, np.float32)) in _ELEMENTS:
        return wide
    raise InputError(f"{name} is of type {dtype}; convert it to one of {', '.join(TYPE_NAMES)}")


@functools.cache
def library_of(kind: type) -> NumPyArrays | None:
    """None for an array that only DLPack can read. PyTorch and CuPy are never imported here."""
    if issubclass(kind, getattr(sys.modules.get("torch"), "Tensor", ())):
        from polytrig._torch import TorchArrays

        return TorchArrays()
    if issubclass(kind, getattr(sys.modules.get("cupy"), "ndarray", ())):
        return CuPyArrays()
    if issubclass(kind, np.ndarray) or not hasattr(kind, "__dlpack__"):
        return NumPyArrays()
    return None


def adopt(array: Any, name: str) -> tuple[NumPyArrays, Any]:
    """An array's library and the array. That of any other library is viewed through DLPack."""
    kind: type = type(array)
    if library := library_of(kind):
        return library, array
    device_type, ordinal = array.__dlpack_device__()
    if device_type in _DLPACK_CPU_DEVICES:
        return adopt(np.from_dlpack(array), name)
    if device_type not in _DLPACK_GPU_DEVICES:
        raise InputError(f"{name} is on a device that is neither the CPU nor a CUDA GPU")
    try:
        import cupy
    except ImportError:
        raise InputError(
            f"{name} is on another device than the CPU, GPU {ordinal}, where an array of type "
            f"{kind.__name__} needs CuPy; install that, or pass torch.from_dlpack({name})"
        ) from None
    return adopt(cupy.from_dlpack(array), name)


def like(model: Any, result: Any) -> Any:
    """The result in the library of `model`, if that follows the array API standard."""
    namespace: Callable[[], Any] | None = getattr(model, "__array_namespace__", None)
    return namespace().from_dlpack(result) if namespace else result
