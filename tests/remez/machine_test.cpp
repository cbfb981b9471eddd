#include <gmock/gmock.h>

#include <cmath>

#include "tests/common/errors.hpp"
#include "tests/remez/fit_checks.hpp"

namespace polytrig::remez {
namespace {

FitProblem in_format(FitProblem problem, CoefficientFormat format) {
  problem.format = format;
  return problem;
}

double f16_step(double value) { return std::ldexp(1, std::max(std::ilogb(value), -14) - 10); }

bool is_f16(double value) {
  return std::abs(value) <= 65504 && std::fmod(value, f16_step(value)) == 0;
}

bool is_f32(double value) { return static_cast<float>(value) == value; }

TEST(MachineFormat, BeatsRoundingOnTheSine) {
  const FitProblem problem =
      in_format({"sin(x)", "0", "pi/2", {1, 3, 5, 7, 9}, true}, CoefficientFormat::f32);
  const Fit result = fit(problem);
  EXPECT_LE(result.max_error, 6.1685e-9);
  EXPECT_NEAR(result.rounded_error.value_or(0), 1.5067e-8, 1e-12);
  EXPECT_NEAR(result.lower_bound, 5.31399266e-9, 1e-16);
  EXPECT_NEAR(densely_sampled_error(problem, result) / result.max_error, 1, 1e-6);
  EXPECT_TRUE(std::ranges::all_of(result.coefficients, is_f32));
}

TEST(MachineFormat, MatchesAnExhaustiveSearchOfTheNeighbourhood) {
  const FitProblem problem = in_format({"exp(x)", "0", "0.5", {0, 1, 2}}, CoefficientFormat::f16);
  const Fit result = fit(problem);
  constexpr int kReach = 4, kSide = 2 * kReach + 1;
  for (int index = 0; index < kSide * kSide * kSide; ++index) {
    Fit neighbour = result;
    int digits = index;
    for (double& coefficient : neighbour.coefficients) {
      coefficient += (digits % kSide - kReach) * f16_step(coefficient);
      digits /= kSide;
    }
    if (!std::ranges::all_of(neighbour.coefficients, is_f16)) continue;
    EXPECT_GT(densely_sampled_error(problem, neighbour, 200), 0.99 * result.max_error);
  }
}

TEST(MachineFormat, StaysWithinTheExponentsOfF16) {
  for (const FitProblem& real : {FitProblem{"sin(100*x)", "0", "0.015", {1, 3, 5, 7}},
                                 FitProblem{"sin(x*pi/180)", "0", "90", {1, 3, 5}},
                                 FitProblem{"1e-6*exp(x)", "0", "1", {0, 1, 2, 3}}}) {
    const Fit result = fit(in_format(real, CoefficientFormat::f16));
    EXPECT_TRUE(std::ranges::all_of(result.coefficients, is_f16)) << real.function;
    EXPECT_NEAR(densely_sampled_error(real, result) / result.max_error, 1, 1e-6);
    EXPECT_LE(result.max_error, result.rounded_error.value_or(0.1));
  }
}

TEST(MachineFormat, SurvivesCancellationThatRuinsRounding) {
  const FitProblem problem =
      in_format({"abs(x-0.1)", "-1", "1", powers_up_to(20)}, CoefficientFormat::f16);
  const Fit result = fit(problem);
  EXPECT_GT(result.rounded_error.value_or(0), 10 * result.upper_bound);
  EXPECT_LT(result.max_error, 1.5 * result.upper_bound);
  EXPECT_TRUE(std::ranges::all_of(result.coefficients, is_f16));
}

TEST(MachineFormat, OptimisesDoublesAroundAFixedTerm) {
  const Fit result = fit({"sin(x)",
                          "0",
                          "pi/4",
                          powers_up_to(13, Basis::odd),
                          true,
                          "",
                          {{1, "1"}},
                          CoefficientFormat::f64});
  EXPECT_EQ(result.coefficients[0], 1);
  EXPECT_LT(result.max_error, result.rounded_error.value_or(0) / 2);
}

TEST(MachineFormat, RoundsAFixedCoefficientOrRefusesIt) {
  FitProblem problem{"sin(pi*x)", "0", "0.5",       {3, 5},
                     false,       "",  {{1, "pi"}}, CoefficientFormat::f16};
  const Fit result = fit(problem);
  EXPECT_EQ(result.decimals[0], "3.140625");
  EXPECT_NEAR(densely_sampled_error(problem, result) / result.max_error, 1, 1e-6);
  problem.fixed[1] = "1e5";
  EXPECT_REFUSED(fit(problem), "overflows f16");
}

TEST(MachineFormat, StopsWhenThereIsNothingToGain) {
  expect_error(
      fit(in_format({"exp(max(atan(x), abs(x)))", "-pi", "pi", {1, 3}}, CoefficientFormat::f32)),
      std::exp(std::numbers::pi));
}

TEST(MachineFormat, KeepsAnExactFitExact) {
  const Fit result =
      fit(in_format({"x^2/4 - 3", "0", "1", powers_up_to(3)}, CoefficientFormat::f16));
  EXPECT_THAT(result.coefficients, ::testing::ElementsAre(-3, 0, 0.25, 0));
  EXPECT_EQ(result.max_error, 0);
}

}  // namespace
}  // namespace polytrig::remez
