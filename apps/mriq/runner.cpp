#include "apps/mriq/runner.hpp"

#include "apps/mriq/cpu_runner.hpp"
#include "fourier_sum/kernel_source.hpp"
#include "runtime/module.hpp"
#include "runtime/nvrtc.hpp"

namespace polytrig::apps::mriq {
namespace {

class GpuRunner : public Runner {
 public:
  GpuRunner(const Method& method, const Problem& problem)
      : Runner(method), q_re_(sizeof(float) * problem.extent().voxels), q_im_(q_re_.bytes()) {
    const runtime::Source source = kernel_source(method, Device::cuda);
    const runtime::Module module(
        runtime::compile_cuda(source, problem.target().architecture).cubin);
    sum_ = module.kernel("mriq_sum");
    join_ = module.kernel("mriq_join");

    const fourier_sum::BlockLayout block = block_layout(method);
    const fourier_sum::GridLayout grid = grid_layout(method, problem.extent(), problem.target());
    shape_ = {.grid = {static_cast<unsigned>(grid.blocks), static_cast<unsigned>(grid.splits)},
              .block = {static_cast<unsigned>(block.threads())},
              .shared_bytes = static_cast<std::size_t>(block.shared_bytes(grid.chunk_samples))};
    sum_.allow_shared_bytes(shape_.shared_bytes);

    if (grid.chunk_samples < problem.extent().samples) {
      totals_ = runtime::DeviceBuffer(2 * sizeof(double) * grid.splits * problem.extent().voxels);
    }
    arguments_ = {.input = problem.arrays(),
                  .q_re = reinterpret_cast<float*>(q_re_.address()),
                  .q_im = reinterpret_cast<float*>(q_im_.address()),
                  .totals = reinterpret_cast<double*>(totals_.address()),
                  .split_samples = grid.split_samples,
                  .chunk_samples = grid.chunk_samples};
  }

  void run() override {
    sum_.launch(shape_, arguments_);
    if (const int splits = static_cast<int>(shape_.grid.y); splits > 1) {
      constexpr unsigned kThreads = 128;
      const unsigned blocks = (2 * arguments_.input.voxels + kThreads - 1) / kThreads;
      join_.launch({.grid = {blocks}, .block = {kThreads}}, arguments_, splits);
    }
  }

  Output compute() override {
    // All ones is a NaN, so a voxel that the kernel missed cannot pass for a result.
    q_re_.fill(0xff);
    q_im_.fill(0xff);
    run();
    return {q_re_.download<float>(), q_im_.download<float>()};
  }

  [[nodiscard]] std::optional<int> registers() const override { return sum_.registers(); }

 private:
  runtime::DeviceBuffer q_re_, q_im_, totals_;
  runtime::Kernel sum_, join_;
  runtime::LaunchShape shape_;
  fourier_sum::KernelArguments arguments_{};
};

}  // namespace

std::unique_ptr<Runner> make_runner(const Method& method, const Problem& problem) {
  const Method completed = complete(method, problem.extent(), problem.target());
  if (problem.device() == Device::cpu) return make_cpu_runner(completed, problem);
  return std::make_unique<GpuRunner>(completed, problem);
}

}  // namespace polytrig::apps::mriq
