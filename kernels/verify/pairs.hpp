// atan2 at actual pairs of arguments. These checks do not rest on the argument of ratio.hpp.
#pragma once

#include "kernels/verify/compiled.hpp"

namespace polytrig::kernels {

/// Records a value of C's table that is wrong.
void check_special_pairs(const CompiledFunction& function, CheckResult& findings);

/// Records a result that is not correctly rounded. The arguments alternate: y, x, y, x.
void check_exact_pairs(const CompiledFunction& function, const std::vector<double>& arguments,
                       CheckResult& findings);

/// Compares random pairs of every size with MPFR, and raises the worst errors to match.
void check_random_pairs(const CompiledFunction& function, CheckResult& findings);

}  // namespace polytrig::kernels
