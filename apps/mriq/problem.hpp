#pragma once

#include <vector>

#include "apps/mriq/input.hpp"
#include "fourier_sum/plan.hpp"
#include "fourier_sum/skeletons/arguments.cuh"
#include "runtime/buffer.hpp"

namespace polytrig::apps::mriq {

using fourier_sum::DeviceLimits;
using fourier_sum::InputArrays;
using fourier_sum::Method;

/// A validated input in the memory of the device that will sum it, exactly as it was read.
class Problem {
 public:
  Problem(Input input, Device device);
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;

  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] const Extent& extent() const { return extent_; }
  [[nodiscard]] const DeviceLimits& target() const { return limits_; }
  [[nodiscard]] Device device() const { return limits_.device; }
  [[nodiscard]] const InputArrays& arrays() const { return arrays_; }

 private:
  template <class Real>
  const Real* place(const std::vector<Real>& values);

  Input input_;
  std::array<std::vector<double>, kInputArrays.size()> given_;  ///< Empty unless it is rounded.
  Extent extent_;
  DeviceLimits limits_;
  std::vector<runtime::DeviceBuffer> buffers_;
  InputArrays arrays_{};
};

}  // namespace polytrig::apps::mriq
