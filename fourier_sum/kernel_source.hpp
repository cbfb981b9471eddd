#pragma once

#include "fourier_sum/method.hpp"
#include "runtime/device.hpp"
#include "runtime/source.hpp"

namespace polytrig::fourier_sum {

/// The skeleton and generated headers of a completed method. Its entry point is `mriq_sum`.
runtime::Source kernel_source(const Method& method, Device device);

}  // namespace polytrig::fourier_sum
