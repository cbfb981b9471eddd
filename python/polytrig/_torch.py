"""PyTorch's tensors and its automatic differentiation. Imported when the first tensor arrives."""

from typing import Any

import torch
from torch.autograd import forward_ad

from polytrig._arrays import NumPyArrays, Shape
from polytrig._c_interface import CPU, TYPE_NAMES, pack_array
from polytrig._errors import InputError

_ELEMENTS = {getattr(torch, name): element for element, name in enumerate(TYPE_NAMES)}
_STRIDED = torch.strided
_RESULT_TYPES = {dtype: torch.promote_types(dtype, torch.complex64) for dtype in _ELEMENTS}


class TorchArrays(NumPyArrays):
    """Every step here is part of a warm call: benchmarks/sum_call_overhead.py measures them."""

    def readable(self, array: Any, name: str) -> Any:
        if not (array.is_cuda and array.layout is _STRIDED):  # The usual case is spared a call.
            _check_memory(array, name)
        if array.dtype not in _ELEMENTS:
            if array.is_complex():
                return array.to(torch.complex64)
            return array.float() if array.is_floating_point() else array.double()
        # conj() and the imaginary part of its result only set a flag. The memory is unchanged.
        return array.resolve_conj().resolve_neg() if array.is_conj() or array.is_neg() else array

    def check_writable(self, out: Any) -> None:
        _check_memory(out, "out")
        if out.dtype not in _ELEMENTS:
            raise InputError(f"out is {out.dtype}, and must be complex64 or complex128")
        if out.is_conj() or out.is_neg():
            raise InputError("out is a conjugated or negated view, which cannot be written")
        if not out.is_inference():
            # So that a backward pass that saved its old values fails, as after any in-place change.
            torch.autograd.graph.increment_version(out)

    def describe(self, array: Any) -> bytes:
        element = _ELEMENTS[array.dtype]
        return pack_array(
            array.data_ptr(), element, array.get_device(), array.shape, array.stride()
        )

    def empty_result(self, weights: Any, shape: Shape) -> Any:
        # PyTorch parses separate sizes much faster than a tuple or a keyword.
        if shape and weights.is_complex():
            return weights.new_empty(*shape)
        return weights.new_empty(shape, dtype=_RESULT_TYPES[weights.dtype])

    def device(self, array: Any) -> int:
        return int(array.get_device())

    def stream(self, device: int) -> int:
        # What Triton calls. torch.cuda.current_stream() takes as long as a launch.
        return 0 if device == CPU else int(torch._C._cuda_getCurrentRawStream(device))

    def synchronize(self, device: int) -> None:
        if device != CPU:
            torch.cuda.current_stream(device).synchronize()

    def tracks_derivative(self, array: Any) -> bool:
        if array.requires_grad and torch.is_grad_enabled():
            return True
        return forward_ad._current_level >= 0 and forward_ad.unpack_dual(array).tangent is not None

    def differentiably(self, op: Any, is_adjoint: bool, w: Any) -> Any:
        return DifferentiableSum.apply(w, self, op, is_adjoint)

    def from_host(self, array: Any, device: int) -> Any:
        return torch.from_numpy(array.copy()).to("cpu" if device == CPU else device)

    def to_host(self, array: Any) -> Any:
        return array.cpu().numpy()


def _check_memory(array: Any, name: str) -> None:
    if not (array.is_cuda or array.is_cpu):
        raise InputError(f"{name} is on the device '{array.device}', and not the CPU or a CUDA GPU")
    if array.layout is not _STRIDED:
        raise InputError(f"{name} has the layout {array.layout}; make it dense")


class DifferentiableSum(torch.autograd.Function):  # type: ignore[misc]
    """The sum is linear, so its derivative is itself, and its gradient is its adjoint."""

    @staticmethod
    def forward(context: Any, w: Any, library: TorchArrays, op: Any, is_adjoint: bool) -> Any:
        context.call = op, is_adjoint, w.is_complex()
        return op._sum(is_adjoint, library, w, None)

    @staticmethod
    def backward(context: Any, gradient: Any) -> tuple[Any, None, None, None]:
        op, is_adjoint, is_complex = context.call
        back = op._apply(not is_adjoint, gradient, None)
        return back if is_complex else back.real, None, None, None

    @staticmethod
    def jvp(context: Any, tangent: Any, *_: None) -> Any:
        op, is_adjoint, _is_complex = context.call
        return op._apply(is_adjoint, tangent, None)
