// Cutting an f32 domain into pieces that each have a cheap and accurate reference.
#pragma once

#include <vector>

#include "kernels/families/function_spec.hpp"
#include "kernels/verify/skeletons/reference.cuh"

namespace polytrig::kernels {

/// Together they hold every float of the domain once. An expression's interpolant has a proved
/// remainder, or was compared with MPFR at each of its floats. Throws InputError for an expression
/// that has no finite value somewhere, or that needs too many pieces.
std::vector<sweep::Piece> reference_pieces(const FunctionSpec& spec);

/// The reference for the function's result number `result`, as a sweep computes it.
double reference_value(sweep::Subject subject, const sweep::Piece& piece, unsigned bits,
                       int result);

}  // namespace polytrig::kernels
