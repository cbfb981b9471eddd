// The operator as a guest in a CUDA program: on its streams, in its graphs and beside its memory.
#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "runtime/driver.hpp"
#include "runtime/shared_library.hpp"
#include "tests/common/errors.hpp"
#include "tests/fourier_sum/cases.hpp"

namespace polytrig::fourier_sum {
namespace {

/// Calls the driver as the user's own program would.
template <class... Arguments>
void call_cuda(const char* name, Arguments... arguments) {
  static const auto library = runtime::SharedLibrary::open_first({"libcuda.so.1"}).value();
  runtime::cuda::check(library.function<int(Arguments...)>(name)(arguments...), name);
}

class GpuSumStream : public ::testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_GPU();
    runtime::synchronize();
    // Such a stream does not wait for the default one, so work that strays there is found out.
    constexpr unsigned kNonBlocking = 1;
    call_cuda("cuStreamCreate", &stream, kNonBlocking);
  }

  void TearDown() override {
    if (stream != nullptr) call_cuda("cuStreamDestroy_v2", stream);
  }

  /// In the strictest mode, in which allocating or waiting is an error.
  template <class Work>
  void* capture(const Work& work) {
    constexpr int kGlobalMode = 0;
    runtime::synchronize();
    call_cuda("cuStreamBeginCapture_v2", stream, kGlobalMode);
    EXPECT_NO_THROW(work());
    void* graph = nullptr;
    call_cuda("cuStreamEndCapture", stream, &graph);
    return graph;
  }

  void replay(void* graph, int times) {
    void* executable = nullptr;
    call_cuda("cuGraphInstantiateWithFlags", &executable, graph, 0ULL);
    runtime::synchronize();
    for (int time = 0; time < times; ++time) call_cuda("cuGraphLaunch", executable, stream);
    runtime::synchronize();
    call_cuda("cuGraphExecDestroy", executable);
  }

  void* stream = nullptr;
};

/// The number of a graph's nodes that are neither kernels nor fills, such as copies to the host.
int other_nodes(void* graph) {
  std::vector<void*> nodes(256);
  std::size_t count = nodes.size();
  call_cuda("cuGraphGetNodes", graph, nodes.data(), &count);
  nodes.resize(count);
  return static_cast<int>(std::ranges::count_if(nodes, [](void* node) {
    constexpr int kKernel = 0;
    constexpr int kFill = 2;
    int type = -1;
    call_cuda("cuGraphNodeGetType", node, &type);
    return type != kKernel && type != kFill;
  }));
}

numpy::Array cleared(numpy::Array array) {
  std::ranges::fill(array.bytes, 0);
  return array;
}

TEST_F(GpuSumStream, AGraphOfPreparedCallsGivesTheBitsOfPlainCalls) {
  for (const double tolerance : {1e-3, 1e-9}) {
    const Case c{.voxels = 2999,
                 .samples = 2500,
                 .columns = 3,
                 .tolerance = tolerance,
                 .w_is_double = tolerance < 2e-7};
    const apps::sum::Input input = input_of(c);
    Case backward = c;
    backward.definition.is_adjoint = true;
    const numpy::Array image = run_case(c, input, Device::cuda).out;
    const numpy::Array data = run_case(backward, {input.x, input.k, image}, Device::cuda).out;

    LaidOut w(cleared(input.w), Layout::contiguous, Device::cuda);
    const LaidOut out(cleared(image), Layout::transposed, Device::cuda);
    const LaidOut back(cleared(data), Layout::contiguous, Device::cuda);
    FourierSum plan = plan_for(c, input, Device::cuda);
    plan.prepare(POLYTRIG_FORWARD, w.view().type, c.columns);
    plan.prepare(POLYTRIG_ADJOINT, w.view().type, c.columns);
    void* graph = capture([&] {
      plan(w.view(), out.view(), stream);
      plan.adjoint(out.view(), back.view(), stream);
    });
    EXPECT_EQ(other_nodes(graph), 0);

    // A larger call must not take away the work space that the graph uses.
    plan.prepare(POLYTRIG_FORWARD, w.view().type, 40);
    w.write(input.w);
    replay(graph, 3);
    call_cuda("cuGraphDestroy", graph);
    EXPECT_TRUE(out.read().bytes == image.bytes) << to_string(c);
    EXPECT_TRUE(back.read().bytes == data.bytes) << to_string(backward);
  }
}

TEST_F(GpuSumStream, APlanWaitsForCoordinatesThatTheStreamHasYetToWrite) {
  const Case c;
  const apps::sum::Input input = input_of(c);
  const numpy::Array expected = run_case(c, input, Device::cuda).out;
  const LaidOut source(input.x, Layout::contiguous, Device::cuda);
  const LaidOut x(cleared(input.x), Layout::contiguous, Device::cuda);
  const LaidOut k(input.k, Layout::contiguous, Device::cuda);
  runtime::synchronize();

  const auto delay = +[](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(200)); };
  call_cuda("cuLaunchHostFunc", stream, delay, static_cast<void*>(nullptr));
  call_cuda("cuMemcpyDtoDAsync_v2", x.view().data, source.view().data, input.x.bytes.size(),
            stream);
  FourierSum plan(x.view(), k.view(), {c.tolerance}, stream);
  EXPECT_TRUE(execute_case(plan, c, input, Device::cuda).out.bytes == expected.bytes);
}

TEST_F(GpuSumStream, NeitherALackOfMemoryNorAHostPointerHarmsTheContext) {
  const Case c{.terms = POLYTRIG_MAX_TERMS, .x_is_double = true};
  const apps::sum::Input input = input_of(c);
  const LaidOut x(input.x, Layout::contiguous, Device::cuda);
  // One point, repeated so often that each copy would take 256 GiB.
  const polytrig_array huge = {x.view().data, POLYTRIG_FLOAT64, 0, 2, {1 << 30, c.terms}, {0, 1}};
  polytrig_plan* refused = nullptr;
  EXPECT_EQ(polytrig_plan_create(&refused, &huge, &huge, 1e-4, +1, POLYTRIG_TURNS, stream),
            POLYTRIG_OUT_OF_MEMORY);
  EXPECT_THAT(polytrig_last_error(), ::testing::HasSubstr("memory"));

  const LaidOut on_host(input.k, Layout::contiguous, Device::cpu);
  polytrig_array mislabelled = on_host.view();
  mislabelled.device = 0;
  EXPECT_REFUSED(FourierSum(x.view(), mislabelled), "k is said to be on a GPU");
  EXPECT_LE(quality_of(c, input, run_case(c, input, Device::cuda).out).error, c.tolerance);
}

}  // namespace
}  // namespace polytrig::fourier_sum
