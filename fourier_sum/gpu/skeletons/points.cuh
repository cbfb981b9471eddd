// What copy_points reports. The host and the device code both include this file.
#pragma once

#include "fourier_sum/skeletons/matrix.cuh"

namespace polytrig::fourier_sum {

constexpr int kCopyThreads = 512;

/// Of the values that one block copied.
struct PointSummary {
  long long first_bad_row;  ///< Whose value is not finite. The number of rows if there is none.
  double largest;
  double squares;  ///< The sum of (value / largest)^2, which cannot overflow.
};

}  // namespace polytrig::fourier_sum
