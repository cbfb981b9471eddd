#pragma once

namespace polytrig::fourier_sum {

/// The size of a sum and the range of its phases: all that a plan needs to know of the input.
struct Extent {
  int samples = 0;
  int voxels = 0;
  double phase_turns = 0;   ///< Bounds every phase k.x, and every partial sum of that dot product.
  double largest_k = 0;     ///< The length of the longest k.
  bool is_rounded = false;  ///< The input has doubles that floats cannot hold exactly.
};

}  // namespace polytrig::fourier_sum
