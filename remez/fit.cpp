// A fit starts at a precision that suits its linear systems, and starts again with more bits as
// long as rounding noise hides the error.
#include "polytrig/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "polytrig/error.hpp"
#include "remez/exchange/classical.hpp"
#include "remez/exchange/exchange.hpp"
#include "remez/exchange/problem.hpp"
#include "remez/exchange/rational.hpp"
#include "remez/expression/float_format.hpp"
#include "remez/report.hpp"

namespace polytrig::remez {
namespace {

/// MPFR has fast paths for up to two words.
constexpr int kMinBits = 128;

/// A stall doubles the precision. A rational fit then goes on from where it was.
constexpr int kMaxRationalStalls = 3;

constexpr double kHiddenBits = 1280, kMaxHiddenBits = 16'384, kUsualBitsPerDegree = 16;

/// The precision at which an error that is still below the noise is reported as 0. The margin is
/// wider than a double's range. Unless the function is a polynomial it also grows with the degree,
/// since each term can shrink a true error by many bits.
int bits_to_report_exact(const Objective& objective, int starting_bits) {
  const bool polynomial = is_polynomial(objective.formula(), objective.function_node());
  const int degree = objective.powers().empty() ? 0 : objective.powers().back();
  const double bits_per_degree =
      polynomial ? 0 : kUsualBitsPerDegree - std::min(log2_abs(objective.range().width()), 0.0);
  return starting_bits +
         whole_words(std::min(kHiddenBits + bits_per_degree * (degree + 2), kMaxHiddenBits));
}

[[noreturn]] void report_stall(const Solution& solution) {
  throw CheckFailed(fmt::format(
      "the solver did not converge: after {} iterations the least error is only known to lie "
      "between {} and {}; allow more iterations or a larger tolerance",
      solution.iterations, to_decimal(solution.lower, 6), to_decimal(solution.upper, 6)));
}

/// Whether the denominator's only fixed term is lost among the others, as the 1 in the best fit of
/// 1 / x by a / (1 + b x) is. The scale of the coefficients is then arbitrary, and may be huge.
bool has_lost_its_scale(const FitProblem& problem, const Objective& objective, const Grid& grid,
                        const Solution& solution) {
  if (!problem.fixed.empty() || objective.denominator_powers().empty()) return false;
  const auto is_lost = [&](const Sample& sample) {
    const Real fixed_part = objective.denominator_at(Coefficients(objective.size()), sample.x);
    return abs(objective.denominator_at(solution.coefficients, sample.x)) >
           ldexp(abs(fixed_part), Precision::bits() / 2);
  };
  return std::ranges::all_of(grid, is_lost);
}

/// How often the coefficients must be halved to lie within the format, as far as a 1 can be.
int halvings_to_fit(const Coefficients& coefficients, CoefficientFormat format) {
  if (format == CoefficientFormat::real) return 0;
  const FloatFormat numbers = float_format(format);
  int halvings = 0;
  for (const Real& each : coefficients) {
    while (halvings < -numbers.min_quantum && numbers.overflows(ldexp(each, -halvings))) ++halvings;
  }
  return halvings;
}

Fit solve(FitProblem problem) {
  const FitProblem valid = checked(problem);
  const int starting_bits = std::max(kMinBits, conditioning_bits(valid));
  int stalls = 0;
  Solution solution;
  for (int bits = starting_bits;;) {
    const Precision precision(bits);
    Objective objective(valid);
    Grid grid = adaptive_grid(objective);
    const int exact_bits = bits_to_report_exact(objective, starting_bits);
    if (objective.is_rational()) {
      solution = fit_rational(objective, grid, solution,
                              {valid.tolerance, valid.max_iterations, bits >= exact_bits});
      if (valid.fixed_denominator.size() > problem.fixed_denominator.size() &&
          has_lost_its_scale(valid, objective, grid, solution)) {
        for (const auto& term : valid.fixed_denominator)
          problem.fixed_denominator[term.first] = "0";
        return solve(std::move(problem));
      }
    } else {
      solution = valid.method == FitMethod::remez
                     ? exchange(objective, grid, valid.tolerance, valid.max_iterations)
                     : solve_classically(valid, objective, grid);
    }
    if (solution.outcome == Outcome::stalled) {
      if (++stalls > (objective.is_rational() ? kMaxRationalStalls : 1)) report_stall(solution);
      bits *= 2;
    } else if (solution.outcome == Outcome::below_noise && bits < exact_bits) {
      // An error that already shows above the noise needs only one word more.
      bits = std::min(solution.upper > solution.noise ? bits + 64 : 2 * bits, exact_bits);
    } else {
      const bool has_free_scale =
          objective.is_rational() && problem.fixed.empty() && problem.fixed_denominator.empty();
      const int halvings =
          has_free_scale ? halvings_to_fit(solution.coefficients, valid.format) : 0;
      if (halvings > 0) {
        problem.fixed_denominator[valid.denominator_powers[0]] = fmt::format("2^-{}", halvings);
        return solve(std::move(problem));
      }
      return report(valid, objective, grid, std::move(solution));
    }
  }
}

void add_proof(const FitProblem& problem, Fit& fit) {
  constexpr double kPromisedTightness = 1e-6;
  const double proved = prove_error(problem, fit);
  fit.proved_error = proved;
  // The proof sees a peak that the search has missed, however narrow it is.
  if (fit.max_error > std::numeric_limits<double>::min() &&
      proved > fit.max_error * (1 + kPromisedTightness)) {
    fit.max_error = proved;
    fit.max_error_decimal = fmt::to_string(proved);
    fit.upper_bound = proved;
  }
}

}  // namespace
}  // namespace polytrig::remez

namespace polytrig {

Fit fit(const FitProblem& problem) {
  Fit result = remez::solve(problem);
  if (problem.prove) remez::add_proof(problem, result);
  return result;
}

}  // namespace polytrig
