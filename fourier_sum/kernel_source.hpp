#pragma once

#include "fourier_sum/method.hpp"
#include "runtime/device.hpp"
#include "runtime/source.hpp"

namespace polytrig::fourier_sum {

/// The skeleton and generated headers of a completed method. On a GPU, its main kernel is
/// `sum_pairs`.
runtime::Source kernel_source(const Method& method, Device device);

}  // namespace polytrig::fourier_sum
