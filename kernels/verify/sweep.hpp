// A sweep compares the results at every float of the domain with a fast reference in doubles. The
// worst inputs are then checked again with MPFR, whose figures are the ones reported.
#pragma once

#include "kernels/verify/check.hpp"

namespace polytrig::kernels {

/// The f32 part of check(). It adds to `findings`.
void sweep_floats(const CompiledFunction& function, const Progress& progress,
                  const std::optional<Demands>& demands, CheckResult& findings);

}  // namespace polytrig::kernels
