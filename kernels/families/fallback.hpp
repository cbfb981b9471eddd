// Sine and cosine of any input, for those that are too large for a fast reduction.
#pragma once

#include <optional>

#include "kernels/families/function.hpp"
#include "kernels/program/interpret.hpp"

namespace polytrig::kernels {

/// The Family::fallback of sin, cos and sincos. Its prologue reduces x exactly. Its program works
/// in the next wider type, or for f64 with compensation.
std::optional<Function> sinusoid_fallback(const FunctionSpec& spec, double accuracy);

/// For f64, what the prologue passes to the program: a row for each of its parameters. In radians
/// the angle is the same to about 100 bits, but may be split differently.
Results fallback_arguments(const FunctionSpec& spec, std::span<const double> inputs);

}  // namespace polytrig::kernels
