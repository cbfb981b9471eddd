#pragma once

#include "fourier_sum/skeletons/matrix.cuh"

namespace polytrig::fourier_sum {

/// What is summed, apart from its size. Kernels are compiled for one form. The default is MRI-Q's.
struct SumForm {
  int axes = 3;  ///< The terms of the dot product k.x.
  long long columns = 1;
  Element weights = Element::c64;
  bool squares_weights = true;  ///< Each weight w stands for the real number |w|^2.
};

/// The size of a sum and the range of its phases: all that a plan needs to know of the input.
struct Extent {
  int samples = 0;
  int voxels = 0;
  double phase_turns = 0;   ///< Bounds every phase k.x, and every partial sum of that dot product.
  double largest_k = 0;     ///< The length of the longest k.
  bool is_rounded = false;  ///< The input has doubles that floats cannot hold exactly.
  SumForm form{};
  /// The part of a result's size that may be lost in adding up its terms. The default is MRI-Q's.
  double max_adding_error = 4.6e-5;
};

}  // namespace polytrig::fourier_sum
