#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "polytrig/error.hpp"
#include "remez/expression/evaluator.hpp"
#include "remez/proof/bernstein.hpp"
#include "remez/proof/singularity.hpp"
#include "tests/common/errors.hpp"
#include "tests/remez/fit_checks.hpp"

namespace polytrig::remez {
namespace {

void expect_tight_bound(double proved, double error) {
  EXPECT_GE(proved, error * (1 - 1e-15));
  EXPECT_LE(proved, error * (1 + 1e-6));
}

/// The search and the proof share only the parser.
void expect_proof(const FitProblem& problem) {
  SCOPED_TRACE(problem.function);
  const Fit result = fit(problem);
  expect_tight_bound(prove_error(problem, result), result.max_error);
}

/// The proved bound on |function|, which is the error of the polynomial 0.
double proved_size(const char* function, const char* lo, const char* hi) {
  return prove_error({function, lo, hi}, {.powers = {0}, .decimals = {"0"}});
}

std::string reason_for_no_proof(const char* function, const char* lo, const char* hi) {
  try {
    return fmt::to_string(proved_size(function, lo, hi));
  } catch (const CheckFailed& failure) {
    return failure.what();
  }
}

TEST(ProveError, CoversEveryKindOfFit) {
  expect_proof({"exp(x)", "-1", "1", powers_up_to(40)});
  expect_proof({"exp(x)", "1", "1+2^-30", powers_up_to(4)});
  expect_proof({"sin(x)", "0", "pi/2", {1, 3, 5, 7}, true});
  expect_proof({"exp(x)", "0", "1", powers_up_to(5), false, "abs(x-0.5)"});
  expect_proof({"sin(x)", "0", "1", {3, 5}, false, "1/x^3", {{1, "1"}}});
  expect_proof({"sqrt(x)", "0", "1", {1, 2, 3}, false, "x^-0.3"});
  expect_proof({"gamma(x)", "1", "3", powers_up_to(6), false, "", {}, CoefficientFormat::f16});
  expect_proof({.function = "sqrt(x)",
                .lo = "0",
                .hi = "1",
                .powers = powers_up_to(5),
                .denominator_powers = powers_up_to(5)});
}

TEST(ProveError, CopesWithKinksCuspsAndRootsAtAnEnd) {
  for (const char* function :
       {"abs(x^2-0.5)", "max(sin(3*x),x)", "cbrt(sin(x)-0.5)", "x^0.1", "x^pi", "acos(x)",
        "sqrt(cos(pi/2*x))", "x*log(x)", "x^x", "exp(-1/x)/x", "atan(1/x)"}) {
    expect_proof({function, "0", "1", powers_up_to(5)});
  }
}

TEST(ProveError, CopesWithRemovableSingularities) {
  for (const char* function :
       {"(1-cos(x))/x^2", "(sin(x)-x+x^3/6)/x^5", "sin(pi*x)/(1-x)", "sin(3*x-0.3)/(x-0.1)",
        "cos(2*x)/(x-pi/4)", "(exp(x)-e)/(x-1)", "(2^x-1-x*log(2))/x^2", "sin(sqrt(x))/sqrt(x)",
        "acos(x)/sqrt(1-x)", "sin(x-sqrt(0.5))/(x-sqrt(0.5))", "x*gamma(x)"}) {
    expect_proof({function, "0", "1", powers_up_to(5)});
  }
}

TEST(ProveError, KnowsExactValuesThatRemoveASingularity) {
  for (const char* function :
       {"(x^3-2*sqrt(2))/(x-sqrt(2))", "(cbrt(8*x)-2)/(x-1)", "(4^x-8)/(x-1.5)",
        "(exp(x)-1.5)/(x-log(1.5))", "(log(x)-0.5)/(x-sqrt(e))", "(log2(4*x)-2)/(x-1)",
        "(sin(x)-0.5)/(x-pi/6)", "(tan(x)-sqrt(3))/(x-pi/3)*cos(x)^2", "(atan(x)-pi/4)/(x-1)",
        "(acos(x/2)-pi/3)/(x-1)", "(erf(x-1)-2/sqrt(pi)*(x-1))/(x-1)^3", "1/gamma(x-2)"}) {
    expect_proof({function, "0.25", "1.75", powers_up_to(3)});
  }
  for (const char* near_miss : {"(4^x-8+1e-99)/(x-1.5)", "(sin(x)+0.5)/(x-pi/6)",
                                "(x^2-3)/(x-sqrt(2))", "(atan(x)-pi/3)/(x-1)"}) {
    EXPECT_THROW(proved_size(near_miss, "0.25", "1.75"), CheckFailed) << near_miss;
  }
}

TEST(ProveError, FindsASpikeOfAnyWidth) {
  expect_tight_bound(proved_size("1 + exp(-((x-1/e)*1e40)^2)", "0", "1"), 2);
  expect_tight_bound(proved_size("sin(x)/x + 1e-60/(1e-60 + (x-1e-20)^2)", "-1", "1"), 2);
}

TEST(ProveError, BoundsAnExactFit) {
  EXPECT_EQ(proved_size("x^2 - x*x", "0", "1"), 0);
  EXPECT_LT(
      fit({.function = "sin(x)^2+cos(x)^2", .lo = "0", .hi = "1", .powers = {0}, .prove = true})
          .proved_error.value_or(1),
      1e-38);
}

TEST(ProveError, SaysWhereAndWhyItHasNoProof) {
  using testing::HasSubstr;
  EXPECT_THAT(reason_for_no_proof("(sin(x) + 1e-400)/x", "-1", "1"),
              HasSubstr("near x = 0: no enclosure there is finite"));
  EXPECT_THAT(reason_for_no_proof("sin(x)/(x-3.14159265358979323846264338327950288)", "3", "4"),
              HasSubstr("near x = 3.14159265359: no enclosure"));
  EXPECT_THAT(reason_for_no_proof("1 + 1e-300*log(x)", "0", "1"), HasSubstr("near x = 0"));
  EXPECT_THAT(reason_for_no_proof("sqrt(x-2)", "-1", "1"), HasSubstr("undefined"));
  const Fit with_pole{.powers = {0},
                      .decimals = {"1"},
                      .denominator_powers = {0, 1},
                      .denominator_decimals = {"1", "-3"}};
  EXPECT_THROW(prove_error({"x", "0", "1"}, with_pole), CheckFailed);
  EXPECT_REFUSED(prove_error({"x", "0", "1"}, {.powers = {0}, .decimals = {"x"}}), "not a number");
}

TEST(ProveError, FollowsMutatedCoefficients) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 24; ++trial) {
    FitProblem problem{trial % 2 == 0 ? "log(1+x)" : "sqrt(x)", "0", "1", powers_up_to(3)};
    if (trial % 3 == 0) problem.denominator_powers = {0, 1, 2};
    if (trial % 4 == 0) problem.weight = "2+cos(5*x)";
    Fit mutant = fit(problem);
    const bool below = trial % 6 == 0;
    const std::size_t k = random() % 3;
    double& coefficient = (below ? mutant.denominator_coefficients : mutant.coefficients)[k];
    coefficient += (random() % 2 == 0 ? 1 : -1) * std::ldexp(mutant.max_error, 4 - trial % 8);
    (below ? mutant.denominator_decimals : mutant.decimals)[k] = fmt::format("{:a}", coefficient);

    const double proved = prove_error(problem, mutant);
    EXPECT_GT(proved, mutant.max_error * (1 + 1e-6)) << trial;
    EXPECT_NEAR(proved / densely_sampled_error(problem, mutant, 20'000), 1 + 5e-7, 6e-7) << trial;
  }
}

TEST(Expansion, HoldsTheValuesOfEveryFunctionAboutEveryKindOfPoint) {
  const Precision precision(128);
  std::vector<std::string> texts = {"x^x", "x^pi/x", "min(x,1-x)/x", "x^2*sin(1/x)", "x^-2.5*x^3"};
  for (const Function& function : functions()) {
    for (const char* argument : {"x", "-x", "1-x^2", "x-1", "1+x", "0.3+sqrt(x)", "-1/x", "x-2",
                                 "x-5*pi/6", "x+sqrt(0.75)", "x+2*log(0.6)", "x+sqrt(e)"}) {
      texts.push_back(fmt::format("{}({})", function.name, argument));
    }
  }
  std::size_t expanded = 0;
  for (const std::string& text : texts) {
    Formula formula;
    const int node = parse(text, formula);
    Evaluator evaluator(formula, {node});
    try {
      const Expansion whole = expand(formula, node, Expansion(0.125, 1, 1));
      ++expanded;
      for (const double t : {0.125, 0.03, 1e-5}) {
        Ball sum;
        for (Expansion rest = whole; !rest.is_zero(); rest = rest.without_leading()) {
          sum =
              sum + rest.leading().ball() * Ball::of(arb_pow, Ball(t), rational_ball(rest.order()));
        }
        evaluator.evaluate(t);
        const Real& value = evaluator.value(node);
        if (!is_finite(value)) continue;
        EXPECT_LE(double{least_magnitude(sum - point_ball(value))}, 1e-33 * double{abs(value)})
            << text << " at " << t;
      }
    } catch (const NoExpansion&) {
      continue;
    }
  }
  EXPECT_GT(expanded, texts.size() * 3 / 4);
}

TEST(Bernstein, BracketsAPeakBetweenItsPoints) {
  const Bracket largest = largest_value(std::vector{0.0, 1.0, 0.0, -1.0}, 1e-10);
  const double peak = 2 / std::sqrt(27.0);
  EXPECT_THAT(largest.lo, testing::AllOf(testing::Le(peak), testing::Ge(peak - 2e-10)));
  EXPECT_THAT(largest.hi, testing::AllOf(testing::Ge(peak), testing::Le(peak + 2e-10)));
}

}  // namespace
}  // namespace polytrig::remez
