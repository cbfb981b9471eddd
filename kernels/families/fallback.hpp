// Sine and cosine of any input, for those that are too large for a fast reduction.
#pragma once

#include <optional>

#include "kernels/families/function.hpp"

namespace polytrig::kernels {

/// The Family::fallback of sin, cos and sincos. Its prologue reduces x exactly. Its program works
/// in the next wider type, or for f64 with compensation.
std::optional<Function> sinusoid_fallback(const FunctionSpec& spec, double accuracy);

}  // namespace polytrig::kernels
