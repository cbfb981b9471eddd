#pragma once

#include <vector>

#include "fourier_sum/plan.hpp"

namespace polytrig::fourier_sum {

/// The methods one step from this one, in shares, warps and tile, groups, unrolling or phases, that
/// can run. What `method` leaves open and a step does not change stays open.
std::vector<Method> neighbours(const Method& method, const Extent& extent,
                               const DeviceLimits& limits);

}  // namespace polytrig::fourier_sum
