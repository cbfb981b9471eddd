#pragma once

#include "support/numpy/array.hpp"

namespace polytrig::apps::user_kernel {

struct Deviation {
  double rel_l2_error = 0;
  double max_abs_error = 0;
};

/// Of an array from a reference of the same type and size. An infinity or a NaN counts for nothing
/// where both have it, and makes both errors infinite anywhere else.
Deviation deviation_of(const numpy::Array& array, const numpy::Array& reference);

}  // namespace polytrig::apps::user_kernel
