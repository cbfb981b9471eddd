// The launch settings of a GPU method: columns, warps, tile, groups, stage and chunk.
#pragma once

#include "fourier_sum/plan.hpp"

namespace polytrig::fourier_sum {

/// Decides those that are open, by the cost model. The phases and the shares must be decided.
/// Throws InputError if the settings that were given do not fit each other or the GPU.
Method with_launch_shape(Method method, const Extent& extent, const DeviceLimits& limits);

}  // namespace polytrig::fourier_sum
