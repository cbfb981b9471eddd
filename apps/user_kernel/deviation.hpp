#pragma once

#include "support/numpy/array.hpp"

namespace polytrig::apps::user_kernel {

struct Deviation {
  double rel_l2_error = 0;
  double max_abs_error = 0;
};

/// How far an array is from a reference of the same type and size. An infinity or a NaN is ignored
/// where both have the same one, and otherwise makes both errors infinite.
Deviation deviation_of(const numpy::Array& array, const numpy::Array& reference);

}  // namespace polytrig::apps::user_kernel
