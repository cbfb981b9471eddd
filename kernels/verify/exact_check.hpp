// The last word on an input: its result against MPFR.
#pragma once

#include <span>
#include <vector>

#include "kernels/verify/compiled.hpp"
#include "kernels/verify/findings.hpp"

namespace polytrig::kernels {

/// Inputs are ranked by three measures: the two Metrics, and then the result's magnitude.
constexpr int kMagnitude = 2;

/// What one input showed; with two results, the larger of each.
struct CheckedInput {
  double input = 0;
  std::array<double, 2> errors{};  ///< By ErrorMetric.
  double magnitude = 0;
  std::uint32_t fingerprint = 0;
};

/// Judges the function at finite `inputs`, and raises the worst errors of `findings` to match.
/// Of equal errors, the first stays.
std::vector<CheckedInput> exact_check(const CompiledFunction& function,
                                      std::span<const double> inputs, CheckResult& findings);

/// CheckResult with only the properties filled in, as the zeros and the infinities show them.
CheckResult check_special_inputs(const CompiledFunction& function);

}  // namespace polytrig::kernels
