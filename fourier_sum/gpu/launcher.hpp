// A completed method, compiled for one pair of point sets, with the memory that it works in.
#pragma once

#include <vector>

#include "fourier_sum/gpu/points.hpp"
#include "fourier_sum/plan.hpp"

namespace polytrig::fourier_sum {

class Launcher {
 public:
  /// The results belong to `x`, and the weights to `k`. Both have rows, are of one type, and must
  /// outlive the launcher. `options` gives the sign and the unit.
  Launcher(const Method& method, const Extent& extent, const DeviceLimits& limits,
           const GpuPoints& x, const GpuPoints& k, const SumOptions& options);

  /// Queues the kernels, and does nothing else.
  void launch(const Matrix& weights, const Matrix& out, void* stream) const;

  [[nodiscard]] std::size_t workspace_bytes() const { return workspace_.bytes(); }
  [[nodiscard]] int registers() const { return pairs_.registers(); }

 private:
  struct Launch {
    runtime::Kernel kernel;
    runtime::LaunchShape shape;
  };

  runtime::Kernel pairs_;
  std::vector<Launch> launches_;  ///< For one pass over the pairs.
  runtime::DeviceBuffer workspace_;
  Arguments arguments_{};
  int pass_columns_;
};

}  // namespace polytrig::fourier_sum
