// Comparing a compiled function's results at listed inputs with MPFR's.
#pragma once

#include <span>
#include <vector>

#include "kernels/verify/compiled.hpp"
#include "kernels/verify/findings.hpp"

namespace polytrig::kernels {

/// Inputs are ranked by a measure: an ErrorMetric, or the result's magnitude, value or negation.
constexpr int kMagnitude = 3, kHighest = 4, kLowest = 5;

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

/// Records in `findings` whether the function has these values.
void check_values(const CompiledFunction& function, const std::vector<SpecialValue>& values,
                  CheckResult& findings);

/// Records a result at one of `inputs` that is not correctly rounded.
void check_exact_results(const CompiledFunction& function, const std::vector<double>& inputs,
                         CheckResult& findings);

/// Checks the special values of the function's family, and fills in only what they show.
CheckResult check_special_inputs(const CompiledFunction& function);

}  // namespace polytrig::kernels
