"""The declarations of polytrig/fourier_sum.h, for ctypes."""

import ctypes
import functools
import struct
from collections.abc import Sequence
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_void_p
from typing import NoReturn

from polytrig._errors import InputError
from polytrig._installation import library_path

FLOAT32, FLOAT64, COMPLEX64, COMPLEX128 = range(4)
TYPE_NAMES = ("float32", "float64", "complex64", "complex128")
UNITS = ("turns", "radians")
CPU = -1
MAX_RANK = 8

# A polytrig_array of each rank. Packing one is several times as fast as filling a ctypes.Structure.
_ARRAY_LAYOUTS = [
    struct.Struct("Piii4x" + f"{rank}q{8 * (MAX_RANK - rank)}x" * 2) for rank in range(MAX_RANK + 1)
]
_EXCEPTIONS = {1: InputError, 2: MemoryError}


class ChoiceStruct(ctypes.Structure):
    _fields_ = (
        ("method", c_char_p),
        ("reason", c_char_p),
        ("expected_error", c_double),
        ("workspace_bytes", c_int64),
    )


def pack_array(
    address: int, element: int, device: int, shape: Sequence[int], strides: Sequence[int]
) -> bytes:
    """A polytrig_array. Strides count elements."""
    rank = len(shape)
    if rank > MAX_RANK:
        raise InputError(f"an array has {rank} axes, and may have at most {MAX_RANK}")
    return _ARRAY_LAYOUTS[rank].pack(address, element, device, rank, *shape, *strides)


@functools.cache
def c_library() -> ctypes.CDLL:
    """Its calls release the global interpreter lock."""
    library = ctypes.CDLL(str(library_path()))
    plan, array, stream = c_void_p, c_char_p, c_void_p
    create = (POINTER(plan), array, array, c_double, c_int, c_int, stream)
    library.polytrig_plan_create.argtypes = create
    # polytrig_plan_execute gets no argtypes, whose checks would slow each call.
    library.polytrig_plan_prepare.argtypes = (plan, c_int, c_int, c_int64, POINTER(ChoiceStruct))
    library.polytrig_plan_set_method.argtypes = (plan, c_char_p)
    library.polytrig_plan_destroy.argtypes = (plan,)
    library.polytrig_plan_destroy.restype = None
    library.polytrig_last_error.restype = c_char_p
    return library


def raise_error(status: int) -> NoReturn:
    message = c_library().polytrig_last_error().decode(errors="replace")
    raise _EXCEPTIONS.get(status, RuntimeError)(message)
