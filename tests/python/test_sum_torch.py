"""FourierSum under PyTorch's automatic differentiation, on the CPU and on a GPU."""

import numpy as np
import pytest
from sums import error_of, small_problem, torch_on

from polytrig import FourierSum, InputError

pytestmark = pytest.mark.parametrize("device", ["cpu", "cuda"])


def tensors(device, **sizes):
    torch = torch_on(device)
    return torch, *(torch.from_numpy(a).to(device) for a in small_problem(**sizes))


@pytest.mark.parametrize("is_real", [False, True])
def test_gradients_match_finite_differences(device, is_real):
    sizes = {"voxels": (2, 2), "samples": (3,), "columns": (2,), "dtype": np.complex128}
    torch, x, k, w = tensors(device, **sizes)
    op = FourierSum(x, k, 1e-12, sign=-1)
    for function, argument in ((op, w), (op.adjoint, op(w))):
        argument = (argument.real if is_real else argument).clone().requires_grad_()
        assert torch.autograd.gradcheck(function, argument, check_forward_ad=True)
        assert torch.autograd.gradgradcheck(function, argument)


def test_the_gradient_of_a_loss_is_that_of_the_dense_product(device):
    torch, x, k, w = tensors(device)
    ours, dense = w.clone().requires_grad_(), w.to(torch.complex128).requires_grad_()
    FourierSum(x, k, 1e-5)(ours).abs().sum().backward()
    (torch.exp(2j * torch.pi * (x @ k.T)) @ dense).abs().sum().backward()
    assert (ours.grad - dense.grad).norm() <= 1e-4 * dense.grad.norm()


def test_lazy_conjugates_and_negations_are_honoured(device):
    _, x, k, w = tensors(device)
    op = FourierSum(x, k)
    x, k, values = small_problem()
    assert error_of(op(w.conj()).cpu().numpy(), x, k, values.conj()) <= 1e-4
    assert error_of(op(w.conj().imag).cpu().numpy(), x, k, -values.imag) <= 1e-4
    with pytest.raises(InputError, match="conjugated"):
        op(w, out=op(w).conj())


def test_no_gradient_is_lost_in_silence(device):
    torch, x, k, w = tensors(device)
    with pytest.raises(InputError, match="only in the weights"):
        FourierSum(x.clone().requires_grad_(), k)
    op, parameter = FourierSum(x, k), torch.nn.Parameter(w)
    out = op(w)
    with pytest.raises(InputError, match="requires a gradient"):
        op(parameter, out=out)
    with torch.no_grad():
        assert op(parameter, out=out) is out
    with torch.inference_mode():
        assert torch.equal(op(parameter, out=op(w)), out)

    loss = (torch.nn.Parameter(out.clone()) * out).real.sum()
    op(2 * w, out=out)
    with pytest.raises(RuntimeError, match="inplace"):
        loss.backward()


def test_tensors_without_plain_memory_are_refused(device):
    _, x, k, w = tensors(device)
    for weights, message in ((w.to("meta"), "meta"), (w.to_sparse(), "dense")):
        with pytest.raises(InputError, match=message):
            FourierSum(x, k)(weights)
