// The parts of an f64 expression that are too narrow for a random sample to find.
#pragma once

#include <vector>

#include "kernels/families/function_spec.hpp"

namespace polytrig::kernels {

/// Inputs on every spike, kink and cusp. Everywhere else the expression is proved to be a
/// polynomial to within a double's precision, on cells wide enough for the sample. Empty for a
/// named function. Throws InputError for an expression that needs too many cells.
std::vector<double> narrow_feature_inputs(const FunctionSpec& spec);

}  // namespace polytrig::kernels
