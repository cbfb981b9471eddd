#pragma once

#include <vector>

#include "apps/mriq/input.hpp"
#include "apps/mriq/plan.hpp"
#include "apps/mriq/skeletons/arguments.cuh"
#include "runtime/buffer.hpp"

namespace polytrig::apps::mriq {

/// A validated input in the memory of the device that will sum it, exactly as it was read.
class Problem {
 public:
  Problem(Input input, Device device);
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;

  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] const Extent& extent() const { return extent_; }
  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] Device device() const { return target_.device; }
  [[nodiscard]] const InputArrays& arrays() const { return arrays_; }

 private:
  template <class Real>
  const Real* place(const std::vector<Real>& values);

  Input input_;
  std::array<std::vector<double>, kInputArrays.size()> given_;  ///< Empty unless it is rounded.
  Extent extent_;
  Target target_;
  std::vector<runtime::DeviceBuffer> buffers_;
  InputArrays arrays_{};
};

}  // namespace polytrig::apps::mriq
