#pragma once

#include <vector>

#include "apps/mriq/input.hpp"
#include "fourier_sum/gpu/points.hpp"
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

  /// The voxels and the samples, as a GPU's kernels read them.
  struct GpuCoordinates {
    fourier_sum::GpuPoints x, k;
  };

  /// Only on a GPU. There are doubles only if the input is rounded.
  [[nodiscard]] const GpuCoordinates& gpu_coordinates(bool in_doubles) const {
    return gpu_coordinates_[in_doubles ? 1 : 0];
  }

  /// Only on a GPU: phi as complex numbers.
  [[nodiscard]] const runtime::DeviceBuffer& gpu_phi() const { return gpu_phi_; }

 private:
  template <class Real>
  std::array<const Real*, 3> place_points(fourier_sum::GpuPoints& points,
                                          const std::array<const std::vector<Real>*, 3>& axes);

  template <class Real>
  const Real* place(const std::vector<Real>& values);

  Input input_;
  std::array<std::vector<double>, kInputArrays.size()> given_;  ///< Empty unless it is rounded.
  Extent extent_;
  DeviceLimits limits_;
  std::vector<runtime::DeviceBuffer> buffers_;
  std::array<GpuCoordinates, 2> gpu_coordinates_;
  runtime::DeviceBuffer gpu_phi_;
  InputArrays arrays_{};
};

}  // namespace polytrig::apps::mriq
