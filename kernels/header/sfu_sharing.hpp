// Where __sinf is accurate enough, and how to use it beside a polynomial.
#pragma once

#include <string>

#include "kernels/families/function.hpp"
#include "kernels/search/request.hpp"

namespace polytrig::kernels {

/// The absolute error that NVIDIA documents for __sinf and __cosf on the function's domain, or
/// infinity. It is not measured, so it is the same with and without a GPU.
double documented_sfu_error(const FunctionSpec& spec);

/// Says that the intrinsic is both faster than `function` and within the budget, if it is.
std::string sfu_advice(const Goal& goal, const Function& function);

/// Source of NAME_mixed, which shares the calls of an unrolled loop between NAME and the intrinsic.
std::string mixing_helper_source(const Goal& goal, const Function& function);

}  // namespace polytrig::kernels
