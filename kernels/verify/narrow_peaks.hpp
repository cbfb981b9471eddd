// Doubles at which an error can peak too narrowly for a random sample. Some of those that are
// returned may lie outside the domain, or not be finite.
#pragma once

#include <vector>

#include "kernels/families/function_spec.hpp"

namespace polytrig::kernels {

/// Toward the ends of a polynomial's range. For a sine also the last turn of each path, where its
/// reduction is the least accurate.
std::vector<double> inputs_near_edges(const FunctionSpec& spec, double fast_limit);

/// Beside the first and last zeros of a sine or cosine, where an ULP is tiny.
std::vector<double> inputs_near_zeros(const FunctionSpec& spec);

/// Where the true value passes a power of two. A result that strays above it is rounded twice as
/// coarsely as its error is measured.
std::vector<double> inputs_near_binades(const FunctionSpec& spec);

}  // namespace polytrig::kernels
