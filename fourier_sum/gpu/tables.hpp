// The paths that look up a table of the unit circle in shared memory.
#pragma once

#include "fourier_sum/paths.hpp"

namespace polytrig::fourier_sum {

PathCode table_code(const PathRequest& request);
PathCode half_table_code(const PathRequest& request);
PathCode blend_code(const PathRequest& request);
PathCode split_table_code(const PathRequest& request);
PathCode float_blend_code(const PathRequest& request);
PathCode double_table_code(const PathRequest& request);

}  // namespace polytrig::fourier_sum
