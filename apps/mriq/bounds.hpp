// Worst-case bounds on a method's error, in which every rounding goes the same way. Real errors
// mostly cancel and stay far below, but on a regular input they can line up, in voxels that a
// sample misses.
#pragma once

#include "apps/mriq/problem.hpp"

namespace polytrig::apps::mriq {

/// For the real or the imaginary part of one term of weight 1, on the method's worst path. The
/// method must be complete. Infinite for a modelled unit.
double term_error_bound(const Method& method, const Extent& extent);

/// For the real or the imaginary part of any voxel: that of every term, and the sums' roundings.
double output_error_bound(const Method& method, const Problem& problem);

/// The sum of |phi|^2, which no voxel of Q can pass.
double weight_sum(const Input& input);

}  // namespace polytrig::apps::mriq
