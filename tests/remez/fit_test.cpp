#include "polytrig/fit.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <future>
#include <numbers>

#include "tests/common/errors.hpp"
#include "tests/remez/fit_checks.hpp"

namespace polytrig::remez {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

TEST(Fit, NamesAZeroUnderRelativeError) {
  EXPECT_REFUSED(fit({"log(x)", "1", "2", powers_up_to(16), true}), "0 at x = 1, so");
  EXPECT_REFUSED(fit({"cos(x)", "0", "2", powers_up_to(4), true}), "x = 1.5707963267949");
  EXPECT_REFUSED(fit({"(x-0.3)^2", "0", "1", {0, 1}, true}), "x = 0.3,");
  EXPECT_REFUSED(fit({"0*x", "0", "1", {0, 1}, true}), "the function is 0");
}

TEST(Fit, TakesRelativeErrorAtAZeroAt0AsItsLimit) {
  FitProblem problem{"log(1+x)", "0", "1", powers_up_to(16), true};
  EXPECT_EQ(fit(problem).coefficients[0], 0);
  problem.powers.erase(problem.powers.begin());
  expect_error(fit(problem), 7.86971830414e-14);
}

TEST(Fit, HoldsAFixedCoefficient) {
  for (const std::vector<int>& powers : {std::vector{1, 3, 5, 7, 9}, {9, 3, 5, 7}}) {
    const Fit result = fit({"sin(x)", "0", "pi/2", powers, false, "", {{1, "1"}}});
    expect_error(result, 4.61868900755e-9);
    EXPECT_THAT(result.powers, ElementsAre(1, 3, 5, 7, 9));
    EXPECT_EQ(result.decimals[0], "1");
  }
  expect_error(fit({"sin(x)", "0", "1", {}, false, "", {{1, "1"}}}), 1 - std::sin(1.0));
}

TEST(Fit, ReadsMinusXSquaredAsMathematicsDoes) {
  const Fit result = fit({"-x^2", "0", "1", {0, 1}});
  EXPECT_THAT(result.decimals, ElementsAre("0.125", "-1"));
  EXPECT_EQ(result.max_error_decimal, "0.125");
}

TEST(Fit, KnowsErf) { expect_error(fit({"erf(x)", "0", "2", {1, 3, 5, 7, 9}}), 3.23108427344e-4); }

TEST(Fit, GoesBelowDoublePrecisionWithAnEvenBasisAcross0) {
  expect_error(fit({"cos(x)", "-1/512", "1/512", {0, 2, 4, 6}}), 4.10307800051e-29);
}

TEST(Fit, RefusesAnUnboundedFunctionAndFitsItOnASmallerRange) {
  EXPECT_REFUSED(fit({"log(20*x*(1-x)^3)", "0", "1", {0, 1, 2}}), "unbounded at x = 0;");
  expect_error(fit({"log(20*x*(1-x)^3)", "0.01", "0.99", {0, 1, 2}}), 1.81336725212);
}

TEST(Fit, ConvergesAtAKink) {
  const Fit result = fit({"abs(x-0.5)", "-1", "1", {0, 1, 2}});
  expect_error(result, 0.18);
  EXPECT_THAT(result.coefficients, Pointwise(DoubleNear(1e-12), {0.36, -0.68, 0.64}));
}

TEST(Fit, ConvergesWhereSymmetryMakesTheStartDegenerate) {
  const Fit result = fit({"cos(2*pi*x)", "-1", "1", powers_up_to(11)});
  expect_error(result, 1.77320119412e-3);
  for (int power = 1; power <= 11; power += 2) EXPECT_EQ(result.coefficients[power], 0);
  expect_error(fit({"cos(2*pi*x)", "2", "4", powers_up_to(10)}), 1.77320119412e-3);
}

TEST(Fit, RecognisesExactFits) {
  const Fit zero = fit({"0*x", "-1", "1", {0, 1, 2}});
  EXPECT_THAT(zero.decimals, ElementsAre("0", "0", "0"));
  EXPECT_EQ(zero.max_error, 0);
  const Fit hidden = fit({"(sin(x)^2 + cos(x)^2) * (0.1 + abs(x))", "0", "2", {0, 1, 2}});
  EXPECT_THAT(hidden.decimals, ElementsAre("0.1", "1", "0"));
  EXPECT_EQ(hidden.max_error, 0);
  EXPECT_EQ(fit({"(x^3 - 0.027)/(x - 0.3)", "0.3", "1", {0, 1, 2}}).max_error, 0);
  // A third has no last digit, and the error is that of the digits given.
  const Fit third = fit({"x/3", "0", "1", {0, 1}});
  EXPECT_GT(third.max_error, 0);
  EXPECT_LT(third.max_error, 1e-35);
}

// The best fit of x^n on [-h, h] by lower powers leaves a Chebyshev polynomial: 2 (h/2)^n.
TEST(Fit, ChoosesItsPrecision) {
  expect_error(fit({"x^101", "-1", "1", powers_up_to(100)}), 0x1p-100);
  expect_error(fit({"x^21", "1", "1+2^-20", powers_up_to(20)}), std::ldexp(2, -22 * 21));
  expect_error(fit({"1 + 1e-200*x^4", "-1", "1", powers_up_to(3)}), 1e-200 / 8);
  EXPECT_EQ(fit({"x^4", "-2e-100", "2e-100", powers_up_to(3)}).max_error_decimal, "2e-400");
}

// No even polynomial can follow the odd part of a function, and x = 0 is beyond any power but 0.
TEST(Fit, MakesTheBoundsMeetWithoutTheHaarCondition) {
  expect_error(fit({"exp(x)", "-1", "1", {0, 2, 4, 6}}), std::sinh(1.0));
  expect_error(fit({"exp(x)", "-1", "2", {1, 3, 5}}), std::cosh(1.0));
  expect_error(fit({"exp(x)", "-1", "1", {1, 2, 3, 4, 5}}), 1);
  const FitProblem gaps{"exp(x)", "-1", "1", {0, 1, 3, 4, 7, 9}};
  expect_error(fit(gaps), densely_sampled_error(gaps, fit(gaps)));
}

TEST(Fit, GetsTheSameWithAndWithoutSeeingASymmetry) {
  expect_error(fit({"(exp(x) - exp(-x))/2", "-1", "2", {1, 3, 5, 7}}),
               fit({"sinh(x)", "0", "2", {1, 3, 5, 7}}).max_error);
}

TEST(Fit, TakesRemovableSingularitiesAsLimits) {
  expect_error(fit({"sin(x-0.3)/(x-0.3)", "0.3-1", "0.3+1", powers_up_to(6)}),
               fit({"sin(x)", "0", "1", {1, 3, 5, 7}, false, "1/x"}).max_error);
  expect_error(fit({"(1-cos(x))/x^2", "0", "1", {0, 2, 4}, true}),
               fit({"2*sin(x/2)^2", "0", "1", {2, 4, 6}, true}).max_error);
}

TEST(Fit, TakesTheLimitWhereADenominatorHasAPole) {
  expect_error(fit({"1/cot(x)", "-0.5", "1", powers_up_to(6)}),
               fit({"tan(x)", "-0.5", "1", powers_up_to(6)}).max_error);
  expect_error(fit({"1/gamma(x)", "-0.5", "1", powers_up_to(6)}),
               fit({"x/gamma(x+1)", "-0.5", "1", powers_up_to(6)}).max_error);
}

TEST(Fit, ReachesTheTipOfACuspThatNoNumberHits) {
  expect_error(fit({"abs(x^2-2)^0.05", "0", "2", {0}}), std::pow(2, 0.05) / 2);
}

TEST(Fit, FindsNarrowSpikes) {
  for (const char* spike : {"exp(-1e12*(x-0.3)^2)", "max(0, 1-1e9*abs(x-0.4321))",
                            "sech(1e7*(x-0.77))", "(1-(x-0.1)^2)^1e9"}) {
    EXPECT_NEAR(fit({spike, "0", "1", powers_up_to(4)}).max_error, 0.5, 1e-5) << spike;
  }
}

TEST(Fit, CopesWithSurplusExtrema) {
  expect_error(fit({"sin(200*x) + x^2", "0", "1", powers_up_to(8)}), 1);
}

TEST(Fit, ResolvesAPolynomialInsideTheExpression) {
  std::string chebyshev_128 = "x";
  for (int i = 0; i < 7; ++i) chebyshev_128.insert(0, "(2*").append("^2 - 1)");
  const FitProblem problem{chebyshev_128 + " * exp(-x^2)", "-0.9", "1", {0, 1}};
  EXPECT_NEAR(densely_sampled_error(problem, fit(problem)) / fit(problem).max_error, 1, 1e-8);
}

TEST(Fit, CopesWithAWeightThatVanishes) {
  expect_error(fit({"exp(x)", "-1", "1", powers_up_to(5), false, "max(0, x)"}),
               fit({"exp(x)", "0", "1", powers_up_to(5), false, "x"}).max_error);
  expect_error(fit({"sin(x)", "0", "1000", powers_up_to(6), false, "exp(-x^2)"}),
               fit({"sin(x)", "0", "8", powers_up_to(6), false, "exp(-x^2)"}).max_error);
  EXPECT_REFUSED(fit({"exp(x)", "0", "1", {0, 1}, false, "0"}), "the weight is 0");
}

TEST(Fit, NamesPolesJumpsAndGapsBetweenGridPoints) {
  const auto fit_line = [](const char* function) { return fit({function, "0", "2", {0, 1}}); };
  EXPECT_REFUSED(fit_line("tan(x)"), "unbounded at x = 1.5707963267949");
  EXPECT_REFUSED(fit_line("1/(x-0.3)"), "unbounded at x = 0.3;");
  EXPECT_REFUSED(fit_line("1/(x^2-0.6*x+0.09)"), "unbounded at x = 0.3;");
  EXPECT_REFUSED(fit_line("x + 1e-30/(x-pi/4)"), "unbounded at x = 0.785398163397448");
  EXPECT_REFUSED(fit_line("log(abs(x^2-2))"), "unbounded at x = 1.4142135623731");
  EXPECT_REFUSED(fit_line("cbrt(1/x)"), "unbounded at x = 0;");
  EXPECT_REFUSED(fit_line("gamma(x-1e99999999)"), "at x = 0;");
  EXPECT_REFUSED(fit_line("gamma(x-2.5)"), "unbounded at x = 0.5;");
  EXPECT_REFUSED(fit_line("sqrt((x-0.3)^2 - 1e-20)"), "undefined (NaN) at x = 0.");
  EXPECT_REFUSED(fit_line("abs(x-0.7)/(x-0.7)"), "jumps at x = 0.7;");
}

TEST(Fit, RefusesMalformedProblems) {
  EXPECT_REFUSED(fit({"x", "1", "0", {0}}), "reversed");
  EXPECT_REFUSED(fit({"x", "1", "1", {0}}), "empty");
  EXPECT_REFUSED(fit({"x", "0", "1", {}}), "at least one power");
  EXPECT_REFUSED(fit({"x", "0", "1", {1, 1}}), "twice");
  EXPECT_REFUSED(fit({"x", "0", "1", {kMaxDegree + 1}}), "limits");
  EXPECT_REFUSED(fit({"x", "0", "1", {0}, true, "x"}), "not both");
  EXPECT_REFUSED(fit({"exp(x)", "0", "1000", {0}}), "past the range of a double");
  EXPECT_REFUSED(fit({"exp(x)", "1", "1+1e-200", powers_up_to(50)}), "past the limit");
}

TEST(Fit, TradesOptimalityForIterations) {
  FitProblem problem{"sqrt(x)", "0", "1", powers_up_to(8)};
  const Fit tight = fit(problem);
  problem.tolerance = 0.1;
  const Fit loose = fit(problem);
  EXPECT_LT(loose.iterations, tight.iterations);
  EXPECT_LT(loose.lower_bound, tight.max_error);
  EXPECT_GT(loose.max_error, tight.max_error);
  EXPECT_GE(loose.lower_bound, 0.9 * loose.max_error);
  EXPECT_NEAR(densely_sampled_error(problem, loose) / loose.max_error, 1, 1e-8);
}

TEST(Fit, SaysSoWhenItDoesNotConverge) {
  FitProblem problem{"sqrt(x)", "0", "1", powers_up_to(8)};
  problem.max_iterations = 2;
  EXPECT_THROW(fit(problem), CheckFailed);
}

TEST(Fit, RunsAtDifferentPrecisionsOnSeveralThreads) {
  const auto solve = [](int degree) {
    return fit({"exp(x)", "0", "1", powers_up_to(degree)}).decimals;
  };
  std::vector<std::future<std::vector<std::string>>> results;
  for (int degree = 5; degree <= 30; degree += 5)
    results.push_back(std::async(std::launch::async, solve, degree));
  for (int i = 0; i < std::ssize(results); ++i) EXPECT_EQ(results[i].get(), solve(5 + 5 * i));
}

TEST(LowestDegree, MeetsTheBudgetThatOneTermFewerMisses) {
  FitProblem problem{"exp(x)", "-1", "1"};
  for (const double budget : {2.0, 1e-3, 1e-15, 1e-30}) {
    const Fit result = fit_lowest_degree(problem, Basis::full, budget);
    EXPECT_LE(result.max_error, budget);
    if (result.powers.back() == 0) continue;
    problem.powers = powers_up_to(result.powers.back() - 1);
    EXPECT_GT(fit(problem).max_error, budget);
  }
  const double error = fit({"sin(x)", "0", "1", {1, 3, 5}}).max_error;
  EXPECT_EQ(fit_lowest_degree({"sin(x)", "0", "1"}, Basis::odd, error * 1.000001).powers.back(), 5);
  EXPECT_EQ(fit_lowest_degree({"sin(x)", "0", "1"}, Basis::odd, error * 0.999999).powers.back(), 7);
}

TEST(LowestDegree, CountsTheErrorOfTheFormat) {
  FitProblem problem{"sin(x)", "0", "pi/2"};
  EXPECT_EQ(fit_lowest_degree(problem, Basis::odd, 4e-9).powers.back(), 9);
  problem.format = CoefficientFormat::f32;
  EXPECT_EQ(fit_lowest_degree(problem, Basis::odd, 4e-9).powers.back(), 11);
  problem.format = CoefficientFormat::f16;
  EXPECT_THROW(fit_lowest_degree(problem, Basis::odd, 4e-9), CheckFailed);
}

TEST(Classical, TaylorGivesTheSeriesAndItsRemainder) {
  FitProblem problem{
      .function = "sin(x)", .lo = "0", .hi = "2", .powers = {1, 3, 5}, .method = FitMethod::taylor};
  const Fit sine = fit(problem);
  EXPECT_THAT(sine.coefficients, Pointwise(DoubleNear(1e-14), {1.0, -1.0 / 6, 1.0 / 120}));
  EXPECT_NEAR(sine.max_error, 2 - 8.0 / 6 + 32.0 / 120 - std::sin(2.0), 1e-14);
  EXPECT_NEAR(sine.a_priori_bound.value_or(0), 64.0 / 720, 1e-8);

  problem.function = "log(x+1)";
  problem.powers = {0, 1};  // The tangent at the middle of the range.
  EXPECT_THAT(fit(problem).coefficients,
              Pointwise(DoubleNear(1e-14), {std::numbers::ln2 - 0.5, 0.5}));
  problem.function = "abs(x-1)";
  EXPECT_REFUSED(fit(problem), "no Taylor polynomial of degree 1 about x = 1");
}

TEST(Classical, ChebyshevInterpolatesAndStaysWithinItsBound) {
  FitProblem problem{"exp(x)", "-1", "1", powers_up_to(5)};
  const double least = fit(problem).max_error;
  problem.method = FitMethod::chebyshev;
  const Fit result = fit(problem);
  for (int i = 0; i < 6; ++i) {
    const double node = std::cos((i + 0.5) * std::numbers::pi / 6);
    EXPECT_NEAR(fit_at(result, node), std::exp(node), 1e-14);
  }
  EXPECT_NEAR(result.a_priori_bound.value_or(0), std::numbers::e / (32 * 720), 1e-11);
  EXPECT_GT(result.max_error, least);
  EXPECT_LT(result.lower_bound, least);
  EXPECT_GT(result.lower_bound, least / 2);
  problem.function = "abs(x)";
  EXPECT_FALSE(fit(problem).a_priori_bound);
}

TEST(ErrorCurve, SpansTheRangeAndHoldsThePeaks) {
  const FitProblem problem{"cos(x)", "-1", "2", {0, 2, 4}};
  const Fit result = fit(problem);
  const std::vector<ErrorPoint> curve = error_curve(problem, result, 31);
  EXPECT_EQ(curve.front().x, -1);
  EXPECT_EQ(curve.back().x, 2);
  int peaks = 0;
  for (const auto [x, error] : curve) {
    EXPECT_NEAR(error, fit_at(result, x) - std::cos(x), 1e-14);
    peaks += std::abs(error) > result.max_error * (1 - 1e-9) ? 1 : 0;
  }
  EXPECT_EQ(peaks, result.reference.size());
}

}  // namespace
}  // namespace polytrig::remez
