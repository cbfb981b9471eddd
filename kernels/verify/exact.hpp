// True values, from MPFR, and a result's distance from them.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "kernels/families/family.hpp"
#include "polytrig/expression.hpp"
#include "polytrig/verify.hpp"

namespace polytrig::kernels {

/// The number nearest + rest_ulps * ulp.
struct ExactValue {
  double nearest = 0;  ///< The nearest double.
  double rest_ulps = 0;
  /// The spacing of the function's type at the true value. At a power of two it is the smaller one.
  double ulp = 0;
  double scale = 1;  ///< What a relative error is divided by.
  double slack = 0;  ///< The true value may be this much farther from any result.
};

/// The true value at the ratio `t`, with the slack that covers every pair whose ratio is rounded
/// to t. `ratio_error` is that of Program.
ExactValue for_every_pair(ExactValue exact, const FunctionSpec& spec, double t, double ratio_error);

/// atan2(y, x) in the spec's unit.
ExactValue exact_angle(const FunctionSpec& spec, double y, double x);

/// The nearest number of `type`.
double correctly_rounded(const ExactValue& exact, Type type);

/// Infinite for a result that is not finite.
double error_of(double result, const ExactValue& exact, ErrorMetric metric);

/// Safe to share between threads.
class ExactFunction {
 public:
  explicit ExactFunction(const FunctionSpec& spec);

  /// The function's one or two results. Throws InputError where an expression has no value that is
  /// finite in the function's type.
  [[nodiscard]] std::array<ExactValue, 2> operator()(double x) const;

  /// The same at many inputs, on all cores.
  [[nodiscard]] std::vector<std::array<ExactValue, 2>> at_each(std::span<const double> x) const;

 private:
  FunctionSpec spec_;
  const Family* family_;
  std::optional<Expression> expression_;
};

}  // namespace polytrig::kernels
