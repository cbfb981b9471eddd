// Looking for the rare doubles at which a function's roundings all go the same way.
#pragma once

#include "kernels/verify/compiled.hpp"
#include "kernels/verify/findings.hpp"

namespace polytrig::kernels {

/// Tries millions of doubles around the offenders of a sampled check, and raises its worst errors
/// to what MPFR confirms. It stops once the budget is broken. The checksum and the count of inputs
/// stay those of the check.
void hunt_worse_inputs(const CompiledFunction& function, const ErrorBudget& budget,
                       CheckResult& findings);

}  // namespace polytrig::kernels
