#include "apps/mriq/runner.hpp"

#include "apps/mriq/cpu_runner.hpp"
#include "fourier_sum/gpu/launcher.hpp"

namespace polytrig::apps::mriq {
namespace {

fourier_sum::Matrix complex_column(const runtime::DeviceBuffer& buffer) {
  const auto rows = static_cast<long long>(buffer.bytes() / (2 * sizeof(float)));
  return {.data = reinterpret_cast<void*>(buffer.address()),
          .element = fourier_sum::Element::c64,
          .rank = 1,
          .rows = rows,
          .columns = 1,
          .shape = {rows},
          .strides = {1}};
}

class GpuRunner : public Runner {
 public:
  GpuRunner(const Method& method, const Problem& problem, const Problem::GpuCoordinates& points)
      : Runner(method),
        phi_(problem.gpu_phi()),
        q_(2 * sizeof(float) * problem.extent().voxels),
        launcher_(method, problem.extent(), problem.target(), points.x, points.k, {}) {}

  void run() override { launcher_.launch(complex_column(phi_), complex_column(q_), nullptr); }

  Output compute() override {
    // All ones is a NaN, so a voxel that the kernel missed cannot pass for a result.
    q_.fill(0xff);
    run();
    Output output;
    for (const auto& [re, im] : q_.download<std::array<float, 2>>()) {
      output.re.push_back(re);
      output.im.push_back(im);
    }
    return output;
  }

  [[nodiscard]] std::optional<int> registers() const override { return launcher_.registers(); }

 private:
  const runtime::DeviceBuffer& phi_;
  runtime::DeviceBuffer q_;
  fourier_sum::Launcher launcher_;
};

}  // namespace

std::unique_ptr<Runner> make_runner(const Method& method, const Problem& problem) {
  const Method completed = complete(method, problem.extent(), problem.target());
  if (problem.device() == Device::cpu) return make_cpu_runner(completed, problem);
  return std::make_unique<GpuRunner>(completed, problem,
                                     problem.gpu_coordinates(completed.reads_doubles));
}

}  // namespace polytrig::apps::mriq
