// Comparing a compiled function's results at listed inputs with MPFR's.
#pragma once

#include <span>
#include <vector>

#include "kernels/verify/compiled.hpp"
#include "kernels/verify/findings.hpp"

namespace polytrig::kernels {

/// Inputs are ranked by a measure: an ErrorMetric, or this one, the result's magnitude.
constexpr int kMagnitude = 3;

/// What one input showed; with two results, the larger of each.
struct CheckedInput {
  double input = 0;
  std::array<double, 3> errors{};  ///< By ErrorMetric.
  double magnitude = 0;
  std::uint32_t fingerprint = 0;
};

/// Checks the function at finite `inputs`, and raises the worst errors of `findings` to match.
/// Of equal errors, the first stays.
std::vector<CheckedInput> exact_check(const CompiledFunction& function,
                                      std::span<const double> inputs, CheckResult& findings);

/// Checks the special values of the function's family, and fills in only what they show.
CheckResult check_special_inputs(const CompiledFunction& function);

}  // namespace polytrig::kernels
