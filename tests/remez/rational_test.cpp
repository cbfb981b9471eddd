#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "remez/exchange/denominator.hpp"
#include "remez/exchange/problem.hpp"
#include "tests/common/errors.hpp"
#include "tests/remez/fit_checks.hpp"

namespace polytrig::remez {
namespace {

using testing::ElementsAre;

FitProblem rational(const char* function, const char* lo, const char* hi, int degree,
                    int denominator_degree) {
  return {.function = function,
          .lo = lo,
          .hi = hi,
          .powers = powers_up_to(degree),
          .denominator_powers = powers_up_to(denominator_degree)};
}

TEST(Rational, FollowsPolesThatClusterAtACusp) {
  // Substituting x^2 for x turns the one problem into the other.
  const Fit root = fit(rational("sqrt(x)", "0", "1", 7, 7));
  expect_error(fit(rational("abs(x)", "-1", "1", 14, 14)), root.max_error);
  ASSERT_EQ(root.reference.size(), 16U);
  EXPECT_LT(root.reference[1].x, 1e-7);
}

TEST(Rational, GivesADegenerateFitInItsLowestTerms) {
  const Fit result = fit(rational("sin(x)", "0", "pi", 3, 3));
  expect_error(result, fit(rational("cos(x)", "-pi/2", "pi/2", 2, 2)).max_error);
  EXPECT_EQ(result.coefficients[3], 0);
  EXPECT_EQ(result.denominator_coefficients[3], 0);
  expect_error(fit(rational("sin(20*x)", "0", "1", 3, 3)), 1);
}

TEST(Rational, RecoversARationalFunction) {
  const Fit runge = fit(rational("1/(1+25*x^2)", "-1", "1", 2, 4));
  EXPECT_EQ(runge.max_error, 0);
  EXPECT_THAT(runge.coefficients, ElementsAre(1, 0, 0));
  EXPECT_THAT(runge.denominator_coefficients, ElementsAre(1, 0, 25, 0, 0));
  EXPECT_THAT(fit(rational("3/x", "1", "2", 1, 1)).denominator_coefficients, ElementsAre(0, 1));
}

TEST(Rational, AllowsAPoleBetween0AndTheRange) {
  expect_error(fit(rational("1/(x-0.5)+exp(x)", "1", "2", 3, 3)),
               fit(rational("1/(x+0.5)+exp(x+1)", "0", "1", 3, 3)).max_error);
}

TEST(Rational, WithAConstantDenominatorIsAPolynomial) {
  FitProblem problem = rational("exp(x)", "-1", "2", 4, 0);
  problem.powers = {0, 1, 4};
  const Fit result = fit(problem);
  problem.denominator_powers.clear();
  expect_error(result, fit(problem).max_error);
}

TEST(Rational, HoldsFixedCoefficients) {
  FitProblem problem = rational("exp(x)", "-1", "1", 3, 3);
  const double least = fit(problem).max_error;
  problem.fixed_denominator = {{3, "1"}};
  expect_error(fit(problem), least);  // That only sets the scale.

  problem.fixed = {{0, "1"}};
  problem.fixed_denominator = {{0, "1"}, {1, "-1/2"}};
  const Fit result = fit(problem);
  EXPECT_EQ(result.coefficients[0], 1);
  EXPECT_EQ(result.denominator_coefficients[1], -0.5);
  EXPECT_GT(result.max_error, least);
  expect_error(result, densely_sampled_error(problem, result));
}

TEST(Rational, KnowsThatTheErrorAt0CannotChange) {
  FitProblem problem = rational("0.1 + sin(x)", "0", "2", 0, 3);
  problem.powers = {1, 2, 3};
  expect_error(fit(problem), 0.1);
}

TEST(Rational, BeatsPlainRoundingInAMachineFormat) {
  FitProblem problem = rational("atan(x)", "1/64", "1", 4, 4);
  problem.format = CoefficientFormat::f16;
  const Fit result = fit(problem);
  EXPECT_LT(result.max_error, result.rounded_error.value_or(0) / 2);
  EXPECT_NEAR(densely_sampled_error(problem, result) / result.max_error, 1, 1e-6);
}

TEST(Rational, ScalesCoefficientsThatWouldOverflow) {
  FitProblem problem = rational("sqrt(x)", "0", "1", 4, 3);
  problem.format = CoefficientFormat::f16;
  const Fit result = fit(problem);
  EXPECT_LT(result.denominator_coefficients[0], 1);
  EXPECT_LT(result.max_error, 1.05 * result.lower_bound);
  EXPECT_NEAR(prove_error(problem, result) / result.max_error, 1, 1e-6);
}

TEST(Rational, FindsThePolesOfADenominator) {
  const Precision precision(128);
  const auto has_pole = [](const char* linear) {
    Objective objective(checked(rational("exp(x)", "0", "1", 0, 2)));
    Grid grid = adaptive_grid(objective);
    return resolve_denominator(objective, grid, {1, Real(linear), 9}).has_value();
  };
  EXPECT_FALSE(has_pole("-5.99999999999999999999"));
  EXPECT_TRUE(has_pole("-6"));
  EXPECT_TRUE(has_pole("-6.00000000000000000001"));
}

TEST(Rational, RefusesWhatItCannotFit) {
  EXPECT_REFUSED(fit(rational("x", "0", "1", 40, 40)), "limit of 64");
  FitProblem problem = rational("exp(x)", "-1", "1", 2, 2);
  problem.denominator_powers = {1, 2};
  EXPECT_REFUSED(fit(problem), "constant term");
  problem.fixed_denominator = {{1, "0"}, {2, "0"}};
  EXPECT_REFUSED(fit(problem), "fixed at 0");
  problem.method = FitMethod::taylor;
  EXPECT_REFUSED(fit(problem), "only polynomials");
}

}  // namespace
}  // namespace polytrig::remez
