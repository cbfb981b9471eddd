// How long a method takes. The model serves to rank methods and shapes; on Hopper it is typically
// within 7% of the measured time.
#pragma once

#include "fourier_sum/plan.hpp"

namespace polytrig::fourier_sum {

/// Of a completed method, for all its passes over the columns.
double estimated_seconds(const Method& method, const Extent& extent, const DeviceLimits& limits);

}  // namespace polytrig::fourier_sum
