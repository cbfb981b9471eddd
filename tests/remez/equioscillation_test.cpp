// Random problems. By Chebyshev's theorem, an error that reaches its largest size with alternating
// signs at one more point than there are terms proves the fit optimal.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <random>

#include "tests/remez/fit_checks.hpp"

namespace polytrig::remez {
namespace {

class RandomProblems {
 public:
  explicit RandomProblems(unsigned seed) : engine_(seed) {}

  /// A multiple of 1/64, so that doubles can hit a kink exactly.
  double between(double lo, double hi) {
    return lo + static_cast<double>(engine_() % static_cast<unsigned>(64 * (hi - lo))) / 64;
  }

  std::string function() {
    constexpr std::array kShapes = {"sin({}*x + {})",         "atan({}*(x - {}))",
                                    "abs({}*x - {})",         "sqrt({}*abs(x - {}))",
                                    "exp(-{}*4*(x - {})^2)",  "1/(1 + {}*(x - {})^2)",
                                    "max(cos({}*x), x - {})", "log({}*x^2 + 1.25 + {})"};
    const auto term = [&] {
      const char* shape = kShapes[engine_() % kShapes.size()];
      const double scale = between(2, 9);
      return fmt::format(fmt::runtime(shape), scale, between(-1, 1));
    };
    const std::string first = term();
    return first + " + " + term() + " + exp(x/2)";  // The last term rules out an exact fit.
  }

  std::vector<int> powers(bool gaps) {
    std::vector<int> result = powers_up_to(static_cast<int>(between(1, 10)));
    if (gaps) std::erase_if(result, [&](int power) { return power > 0 && engine_() % 3 == 0; });
    return result;
  }

 private:
  std::mt19937 engine_;
};

int alternations(const FitProblem& problem, const Fit& result) {
  const auto error = error_function(problem, result);
  int count = 0;
  double previous = 0;
  for (const ErrorPoint& point : result.reference) {
    const double value = error(point.x);
    if (std::abs(value) < result.max_error * (1 - 1e-6) || value * previous > 0) continue;
    previous = value;
    ++count;
  }
  return count;
}

TEST(Equioscillation, HoldsOnRandomHaarProblems) {
  for (unsigned seed = 0; seed < 120; ++seed) {
    RandomProblems random(seed);
    const bool gaps = seed % 3 == 0;
    FitProblem problem{random.function(),
                       fmt::to_string(gaps ? random.between(0, 0.5) : random.between(-2, 0)),
                       fmt::to_string(random.between(1.5, 3)), random.powers(gaps)};
    if (seed % 4 == 1) problem.weight = "exp(x) + x^2";
    if (seed % 4 == 2) {
      problem.function += " + 4";
      problem.relative = true;
    }
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, problem.function));
    const Fit result = fit(problem);
    EXPECT_GT(alternations(problem, result), std::ssize(result.powers));
    EXPECT_NEAR(densely_sampled_error(problem, result, 4000) / result.max_error, 1, 1e-6);
  }
}

/// How far the degrees of the numerator and the denominator both fall short of those allowed.
int defect(const Fit& result) {
  const auto shortfall = [](const std::vector<double>& coefficients) {
    return std::find_if(coefficients.rbegin(), coefficients.rend(), std::identity()) -
           coefficients.rbegin();
  };
  return static_cast<int>(
      std::min(shortfall(result.coefficients), shortfall(result.denominator_coefficients)));
}

TEST(Equioscillation, HoldsOnRandomRationalProblems) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    RandomProblems random(seed);
    FitProblem problem{random.function(), fmt::to_string(random.between(-2, 0.5)),
                       fmt::to_string(random.between(1.5, 3)),
                       powers_up_to(static_cast<int>(random.between(0, 6)))};
    problem.denominator_powers = powers_up_to(static_cast<int>(random.between(1, 5)));
    if (seed % 4 == 1) problem.weight = "exp(x) + x^2";
    if (seed % 4 == 2) {
      problem.function += " + 4";
      problem.relative = true;
    }
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, problem.function));
    const Fit result = fit(problem);
    EXPECT_GE(alternations(problem, result) + defect(result),
              std::ssize(result.powers) + std::ssize(result.denominator_powers));
    EXPECT_NEAR(densely_sampled_error(problem, result, 4000) / result.max_error, 1, 1e-6);
  }
}

TEST(Equioscillation, GivesWayToMeetingBoundsOnRandomPowersAcross0) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    RandomProblems random(seed);
    FitProblem problem{random.function(), fmt::to_string(random.between(-2, -0.5)),
                       fmt::to_string(random.between(0.5, 2)), random.powers(true)};
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, problem.function));
    const Fit result = fit(problem);
    EXPECT_NEAR(densely_sampled_error(problem, result, 4000) / result.lower_bound, 1, 1e-6);
    problem.powers.push_back(problem.powers.back() + 2);
    EXPECT_LE(fit(problem).max_error, result.max_error * (1 + 1e-9));
  }
}

}  // namespace
}  // namespace polytrig::remez
