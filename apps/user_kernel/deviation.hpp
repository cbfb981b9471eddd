#pragma once

#include "apps/user_kernel/signature.hpp"
#include "support/numpy/array.hpp"

namespace polytrig::apps::user_kernel {

struct Deviation {
  double rel_l2_error = 0;
  double max_abs_error = 0;
};

/// How far an array is from a reference of the same type and size. An infinity or a NaN is ignored
/// where both have the same one, and otherwise makes both errors infinite.
/// If `layout` says that the arrays hold structs with members of several types, it is that of the
/// worst member.
Deviation deviation_of(const numpy::Array& array, const numpy::Array& reference,
                       const Parameter& layout = {});

Deviation worse_of(const Deviation& a, const Deviation& b);

}  // namespace polytrig::apps::user_kernel
