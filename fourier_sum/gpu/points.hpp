// x or k as the kernels read it.
#pragma once

#include <string_view>
#include <vector>

#include "fourier_sum/backend.hpp"
#include "runtime/buffer.hpp"
#include "runtime/module.hpp"

namespace polytrig::fourier_sum {

struct GpuPoints {
  runtime::DeviceBuffer coordinates;  ///< One axis after another.
  bool are_doubles = false;
  int count = 0;
  std::vector<Spread> spreads;  ///< For each axis.
};

/// The kernels that do not depend on a method.
class ArrayKernels {
 public:
  ArrayKernels();

  /// Copies a caller's array, and waits for the stream. Refuses a value that is not finite.
  [[nodiscard]] GpuPoints copy_points(const Matrix& points, std::string_view name, bool as_doubles,
                                      void* stream) const;

  /// Queues the filling of a complex matrix with zeros.
  void clear(const Matrix& matrix, void* stream) const;

 private:
  runtime::Kernel copy_, clear_;
};

}  // namespace polytrig::fourier_sum
