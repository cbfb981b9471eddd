// Checks of a fit that use none of the solver: doubles and dense sampling.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "polytrig/expression.hpp"
#include "polytrig/fit.hpp"

namespace polytrig::remez {

/// Expects the error and both its bounds to be `expected`.
inline void expect_error(const Fit& result, double expected) {
  for (const double value : {result.max_error, result.lower_bound, result.upper_bound}) {
    EXPECT_NEAR(value / expected, 1, 1e-8) << value << " is not " << expected;
  }
}

inline double sum_of_terms(const std::vector<int>& powers, const std::vector<double>& coefficients,
                           double x) {
  double sum = 0;
  for (std::size_t k = 0; k < powers.size(); ++k) sum += coefficients[k] * std::pow(x, powers[k]);
  return sum;
}

inline double fit_at(const Fit& result, double x) {
  const double numerator = sum_of_terms(result.powers, result.coefficients, x);
  if (result.denominator_powers.empty()) return numerator;
  return numerator / sum_of_terms(result.denominator_powers, result.denominator_coefficients, x);
}

/// The weighted error as a function of x.
inline auto error_function(const FitProblem& problem, const Fit& result) {
  return [&, function = Expression(problem.function),
          weight = Expression(problem.weight.empty() ? "1" : problem.weight)](double x) {
    const double value = function(x);
    return (fit_at(result, x) - value) * (problem.relative ? 1 / value : weight(x));
  };
}

/// The largest error at many points and at the fit's reference.
inline double densely_sampled_error(const FitProblem& problem, const Fit& result,
                                    int count = 50'000) {
  const auto error = error_function(problem, result);
  const double lo = evaluate_constant(problem.lo), hi = evaluate_constant(problem.hi);
  double largest = 0;
  for (int i = 0; i <= count; ++i) {
    const double share = std::pow(std::sin(i * std::numbers::pi / (2 * count)), 2);
    largest = std::max(largest, std::abs(error(lo + (hi - lo) * share)));
  }
  for (const ErrorPoint& point : result.reference)
    largest = std::max(largest, std::abs(error(point.x)));
  return largest;
}

}  // namespace polytrig::remez
