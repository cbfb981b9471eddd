"""FourierSum on the streams, graphs and memory of PyTorch and CuPy."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sums import cupy_with_device, error_of, small_problem, torch_on

from polytrig import FourierSum, InputError

X, K, W = small_problem(voxels=(700,), samples=(900,))
# About half a second, which no call on the host should take.
DELAY_CLOCKS = 1_000_000_000


@pytest.fixture
def torch():
    return torch_on("cuda")


def on_gpu(torch):
    x, k, w = (torch.from_numpy(a).cuda() for a in (X, K, W))
    return FourierSum(x, k), w


def test_work_is_queued_on_pytorch_s_current_stream(torch):
    op, w = on_gpu(torch)
    expected, late = op(w), torch.zeros_like(w)
    out, stream = torch.empty_like(expected), torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        torch.cuda._sleep(DELAY_CLOCKS)
        late.copy_(w)
        op(late, out=out)
        assert not stream.query(), "the call waited for the GPU"
    stream.synchronize()
    assert torch.equal(out, expected)


def test_a_plan_waits_for_its_coordinates(torch):
    x, k, w = (torch.from_numpy(a).cuda() for a in (X, K, W))
    late = torch.zeros_like(k)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(DELAY_CLOCKS)
        out = FourierSum(x, late.copy_(k))(w).cpu()
    assert error_of(out.numpy(), X, K, W) <= 1e-4


def test_a_pytorch_graph_replays_it(torch):
    op, w = on_gpu(torch)
    expected = op.adjoint(op(w))
    static, graph = torch.zeros_like(w), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        back = op.adjoint(op(static))
    static.copy_(w)
    graph.replay()
    assert torch.equal(back, expected)


def test_prepare_is_enough_before_a_capture(torch):
    op, w = on_gpu(torch)
    op.prepare(columns=3, dtype=w.dtype)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        out = op(w)
    graph.replay()
    assert error_of(out.cpu().numpy(), X, K, W) <= 1e-4


def test_out_allocates_nothing_on_the_gpu(torch):
    op, w = on_gpu(torch)
    out = op(w)

    def usage():
        return torch.cuda.memory_stats()["allocation.all.allocated"], op.prepare(3).workspace_bytes

    before = usage()
    op(w, out=out)
    assert usage() == before


def test_a_thread_that_never_used_cuda_may_call(torch):
    op, w = on_gpu(torch)
    expected = op(w)
    out = torch.empty_like(expected)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(op, w, out=out).result()
    assert torch.equal(out, expected)


def test_arrays_on_different_devices_are_refused(torch):
    op, w = on_gpu(torch)
    for mistake in (
        lambda: op(W),
        lambda: op(w.cpu()),
        lambda: op(w, out=op(w).cpu()),
        lambda: FourierSum(X, K)(w),
        lambda: FourierSum(X, torch.from_numpy(K).cuda()),
    ):
        with pytest.raises(InputError, match="CPU"):
            mistake()


def test_a_lack_of_memory_is_an_error_that_the_process_survives(torch):
    op, w = on_gpu(torch)
    # The plan's two copies of these points would take 512 GiB.
    points = torch.zeros(1, 32, dtype=torch.float64, device="cuda").expand(1 << 30, 32)
    with pytest.raises(MemoryError, match="memory"):
        FourierSum(points, points)
    assert error_of(op(w).cpu().numpy(), X, K, W) <= 1e-4


def test_a_cupy_graph_replays_it_on_cupy_s_stream():
    cupy = cupy_with_device()
    stream = cupy.cuda.Stream(non_blocking=True)
    with stream:
        op, w = FourierSum(cupy.asarray(X), cupy.asarray(K)), cupy.zeros(W.shape, W.dtype)
        out = op(w)
        stream.begin_capture()
        op(w, out=out)
        graph = stream.end_capture()
        w.set(W)
        graph.launch()
        assert error_of(out.get(), X, K, W) <= 1e-4


def test_one_plan_serves_both_libraries(torch):
    cupy = cupy_with_device()
    op = FourierSum(torch.from_numpy(X).cuda(), cupy.asarray(K))
    from_cupy, from_torch = op(cupy.asarray(W)), op(torch.from_numpy(W).cuda())
    assert np.array_equal(from_cupy.get(), from_torch.cpu().numpy())
    assert error_of(from_cupy.get(), X, K, W) <= 1e-4
