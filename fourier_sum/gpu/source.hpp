#pragma once

#include "fourier_sum/method.hpp"
#include "runtime/source.hpp"

namespace polytrig::fourier_sum {

/// skeletons/kernels.cu, with the two headers that fit it to a completed method.
runtime::Source gpu_source(const Method& method, bool has_double_coordinates);

}  // namespace polytrig::fourier_sum
