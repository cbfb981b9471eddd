// The exchange stops a little short of the optimum. Where that has a symmetry that the expression's
// form does not show, as 1 / (1 + exp(-x)) has, the terms that should vanish are left tiny instead.
#include "remez/rounding/noise.hpp"

#include <algorithm>
#include <cmath>

#include "remez/rounding/machine_coefficients.hpp"

namespace polytrig::remez {
namespace {

/// However loose the tolerance, a cleaner polynomial may lose only this share of the error.
constexpr double kMaxCleaningLoss = 1e-12;

/// A term this many bits below the error is suspect.
constexpr double kSuspectBits = 16;

/// The solution without its suspect terms.
Coefficients without_tiny_terms(const Objective& objective, const Grid& grid,
                                const Solution& solution) {
  const std::vector<double> sizes = log2_term_sizes(objective, grid, solution.coefficients);
  Coefficients cleaned = solution.coefficients;
  for (int k = 0; k < objective.size(); ++k) {
    if (log2_abs(cleaned[k]) + sizes[k] < log2_abs(solution.upper) - kSuspectBits) cleaned[k] = 0;
  }
  return cleaned;
}

/// The solution's even part, or its odd part plus the function's value at 0. At a high degree the
/// terms of the noise are large, and only their sum is tiny.
Coefficients symmetric_part(const Objective& objective, const Grid& grid, const Solution& solution,
                            Parity parity) {
  const auto origin = std::ranges::lower_bound(grid, Real(0), {}, &Sample::x);
  Coefficients cleaned = solution.coefficients;
  for (int k = 0; k < objective.size(); ++k) {
    const int power = objective.powers()[k];
    if (parity_of_power(power) == parity) continue;
    cleaned[k] = power == 0 && origin->factor != 0 ? origin->goal / origin->factor : 0;
  }
  return cleaned;
}

}  // namespace

void clear_noise(Objective& objective, const Grid& grid, Solution& solution, double tolerance) {
  const Real allowed = std::max(solution.upper * (1 + 4 * kFullAccuracy),
                                solution.lower * (1 + std::min(tolerance, kMaxCleaningLoss)));
  const auto adopt_if_as_good = [&](Coefficients cleaned) {
    const auto is_worse = [&](const Peak& peak) {
      return abs(objective.error(cleaned, peak.sample)) > allowed;
    };
    if (cleaned == solution.coefficients || std::ranges::any_of(solution.peaks, is_worse)) return;
    Measured measured = measure(objective, grid, std::move(cleaned), solution.noise);
    if (measured.error > allowed) return;
    solution.coefficients = std::move(measured.coefficients);
    solution.upper = std::move(measured.error);
    solution.peaks = std::move(measured.peaks);
  };
  if (!objective.is_rational() && objective.domain().lo == -objective.domain().hi) {
    for (const Parity parity : {Parity::odd, Parity::even}) {
      adopt_if_as_good(symmetric_part(objective, grid, solution, parity));
    }
  }
  adopt_if_as_good(without_tiny_terms(objective, grid, solution));
}

}  // namespace polytrig::remez
