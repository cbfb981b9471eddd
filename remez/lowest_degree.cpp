// Searches for the lowest degree that meets an error budget.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "polytrig/error.hpp"
#include "polytrig/fit.hpp"

namespace polytrig::remez {
namespace {

/// Enough to tell which side of the budget most degrees are on.
constexpr double kRoughTolerance = 1e-2;

/// In a machine format the error levels off. The search ends after 4 further terms in a row that
/// each reduce it by less than 10%.
constexpr int kMaxTermsWithoutGain = 4;
constexpr double kNoGainShare = 0.9;

Fit fit_with_terms(FitProblem problem, const std::vector<int>& powers, std::size_t terms) {
  problem.powers.assign(powers.begin(), powers.begin() + static_cast<std::ptrdiff_t>(terms));
  return fit(problem);
}

[[noreturn]] void report_miss(double max_error, const Fit& closest, std::string_view reason) {
  throw CheckFailed(
      fmt::format("found no degree that reaches an error of {}: {}, and degree {} gives {:.3g}",
                  max_error, reason, closest.powers.back(), closest.max_error));
}

/// The fewest terms with which real coefficients meet the budget, by doubling and then bisection.
std::size_t fewest_real_terms(FitProblem problem, const std::vector<int>& powers,
                              double max_error) {
  problem.format = CoefficientFormat::real;
  problem.prove = false;
  FitProblem rough = problem;
  if (problem.method == FitMethod::remez)
    rough.tolerance = std::max(problem.tolerance, kRoughTolerance);
  const auto meets = [&](std::size_t terms) {
    Fit result = fit_with_terms(rough, powers, terms);
    const bool undecided = result.lower_bound <= max_error && result.max_error > max_error;
    if (undecided && problem.method == FitMethod::remez)
      result = fit_with_terms(problem, powers, terms);
    if (result.max_error > max_error && terms == powers.size()) {
      report_miss(max_error, result, fmt::format("the limit is {}", powers.back()));
    }
    return result.max_error <= max_error;
  };
  std::size_t too_few = 0, enough = 1;
  while (!meets(enough)) too_few = std::exchange(enough, std::min(2 * enough, powers.size()));
  while (enough - too_few > 1) {
    const std::size_t middle = (too_few + enough) / 2;
    (meets(middle) ? enough : too_few) = middle;
  }
  return enough;
}

}  // namespace
}  // namespace polytrig::remez

namespace polytrig {

Fit fit_lowest_degree(const FitProblem& problem, Basis basis, double max_error) {
  using namespace remez;
  if (!(max_error > 0) || !std::isfinite(max_error)) {
    throw InputError("the largest error must be a positive number");
  }
  std::vector<int> powers = powers_up_to(kMaxDegree, basis);
  if (!problem.denominator_powers.empty()) {
    powers.resize(
        std::max<std::ptrdiff_t>(kMaxRationalTerms - std::ssize(problem.denominator_powers), 1));
  }
  std::size_t terms = fewest_real_terms(problem, powers, max_error);
  Fit best = fit_with_terms(problem, powers, terms);
  for (int without_gain = 0; best.proved_error.value_or(best.max_error) > max_error;) {
    if (without_gain == kMaxTermsWithoutGain || terms == powers.size()) {
      report_miss(max_error, best, "coefficients in this format stop gaining");
    }
    Fit next = fit_with_terms(problem, powers, ++terms);
    without_gain = next.max_error < best.max_error * kNoGainShare ? 0 : without_gain + 1;
    if (next.max_error < best.max_error) best = std::move(next);
  }
  return best;
}

}  // namespace polytrig
