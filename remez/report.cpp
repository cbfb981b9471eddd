#include "remez/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "polytrig/error.hpp"
#include "remez/exchange/classical.hpp"
#include "remez/exchange/problem.hpp"
#include "remez/rounding/machine_coefficients.hpp"
#include "remez/rounding/noise.hpp"

namespace polytrig::remez {
namespace {

constexpr int kErrorDigits = 12;

/// Cutting the coefficients' digits moves the error by less than this share of it.
constexpr double kPrintingLoss = 1e-14;

/// The digits of an exact fit, whose coefficients may be endless as 1/3 is. They are more than
/// quadruple precision holds.
constexpr int kExactDigits = 36;

/// A double that is 0 only if the error is, and never much below it.
double error_as_double(const Real& error) {
  const bool subnormal = abs(error) < std::numeric_limits<double>::min();
  return mpfr_get_d(error.get(), subnormal ? MPFR_RNDA : MPFR_RNDN);
}

/// The digits that keep a term of 2^log2_size within `slack`.
int digits_within(double log2_size, const Real& slack) {
  const double bits = std::fmin(std::fmax(log2_size - log2_abs(slack), 0), Precision::bits());
  return static_cast<int>(std::ceil(bits * std::log10(2.0))) + 1;
}

std::vector<std::string> short_decimals(const Objective& objective, const Grid& grid,
                                        const Solution& solution) {
  const bool exact = solution.outcome == Outcome::below_noise;
  const Real slack = exact ? largest_goal(grid) * std::pow(10.0, -kExactDigits)
                           : solution.upper * kPrintingLoss / objective.size();
  // The coefficients of an exact fit are known to far more than half of the working precision.
  const Real unseen = exact ? ldexp(solution.noise, Precision::bits() / 4) : slack;
  const std::vector<double> sizes = log2_term_sizes(objective, grid);
  std::vector<std::string> decimals;
  for (int k = 0; k < objective.size(); ++k) {
    const double size = log2_abs(solution.coefficients[k]) + sizes[k];
    const int digits = std::max(digits_within(size, slack), exact ? kExactDigits : 1);
    decimals.push_back(size > log2_abs(unseen) ? to_decimal(solution.coefficients[k], digits)
                                               : "0");
  }
  return decimals;
}

/// Appends the error at a sample, and at its mirror image if symmetry kept that out of the domain.
void append_with_mirror_image(std::vector<ErrorPoint>& points, Objective& objective,
                              const Coefficients& coefficients, const Sample& sample) {
  const auto append = [&](const Sample& each) {
    points.push_back({double{each.x}, error_as_double(objective.error(coefficients, each))});
  };
  append(sample);
  const Real image = -sample.x;
  const auto holds_image = [&](const Interval& interval) {
    return image >= interval.lo && image <= interval.hi;
  };
  if (!holds_image(objective.range()) || holds_image(objective.domain())) return;
  append(sample.is_breakpoint ? objective.sample_breakpoint(image) : objective.sample(image));
}

std::vector<ErrorPoint> reference_points(const FitProblem& problem, Objective& objective,
                                         const Solution& solution) {
  constexpr double kSameHeight = 1 - 1e-9;
  std::vector<ErrorPoint> points;
  for (const Peak& peak : solution.peaks) {
    if (problem.method == FitMethod::remez && abs(peak.error) < solution.lower * kSameHeight)
      continue;
    append_with_mirror_image(points, objective, solution.coefficients, peak.sample);
  }
  std::ranges::sort(points, {}, &ErrorPoint::x);
  return points;
}

std::string fixed_decimal(const FitProblem& problem, int power) {
  if (problem.format != CoefficientFormat::real) return problem.fixed.at(power);
  const int safe_digits = static_cast<int>((Precision::bits() - kLostBits) * std::log10(2.0));
  return to_decimal(constant_value(problem.fixed.at(power)), safe_digits);
}

void set_coefficients(Fit& fit, const FitProblem& problem, const Objective& objective,
                      const std::vector<std::string>& free_decimals) {
  fit.powers = problem.powers;
  for (const int power : problem.powers) {
    const auto free = std::ranges::find(objective.powers(), power);
    fit.decimals.push_back(free != objective.powers().end()
                               ? free_decimals[free - objective.powers().begin()]
                           : problem.fixed.contains(power) ? fixed_decimal(problem, power)
                                                           : "0");
    fit.coefficients.push_back(double{Real(fit.decimals.back())});
  }
}

/// Horner's rule loses about one rounding error of the sum of the terms' magnitudes. That sum grows
/// with |x| and the weight, so the ends and the peaks are enough to find its size.
double horner_error_in_f64(const Fit& fit, const Objective& objective, const Grid& grid,
                           const Solution& solution) {
  if (objective.size() == 0) return 0;
  const Coefficients coefficients(fit.decimals.begin(), fit.decimals.end());
  Real largest;
  const auto take_in = [&](const Sample& sample) {
    Real sum;
    for (std::size_t k = 0; k < coefficients.size(); ++k) {
      if (coefficients[k] == 0) continue;
      sum += abs(coefficients[k] * pow(sample.x, fit.powers[k] - objective.powers()[0]));
    }
    sum *= abs(sample.factor);
    if (is_finite(sum)) largest = std::max(largest, sum);
  };
  take_in(grid.front());
  take_in(grid.back());
  for (const Peak& peak : solution.peaks) take_in(peak.sample);
  return std::min(double{ldexp(largest, -std::numeric_limits<double>::digits)},
                  std::numeric_limits<double>::max());
}

}  // namespace

Fit report(const FitProblem& problem, Objective& objective, const Grid& grid, Solution solution) {
  if (std::isinf(double{solution.upper})) {
    throw InputError(fmt::format(
        "the error, {}, is past the range of a double; use relative error or a narrower range",
        to_decimal(solution.upper, 3)));
  }
  if (problem.method == FitMethod::remez && solution.outcome == Outcome::converged) {
    clear_noise(objective, grid, solution, problem.tolerance);
  }
  std::vector<std::string> decimals = short_decimals(objective, grid, solution);
  if (solution.outcome == Outcome::below_noise) {
    solution.coefficients = Coefficients(decimals.begin(), decimals.end());
    solution.lower = 0;
    solution.upper = measure(objective, grid, solution.coefficients, solution.noise).error;
    solution.peaks.clear();
  }
  Fit fit{.lower_bound = double{std::min(solution.lower, solution.upper)},
          .upper_bound = error_as_double(solution.upper),
          .reference = reference_points(problem, objective, solution),
          .iterations = solution.iterations,
          .precision_bits = Precision::bits()};
  if (problem.method != FitMethod::remez) {
    // A derivative that peaks between its samples must not pass for a bound.
    const std::optional<Real> bound = a_priori_bound(problem, objective, grid);
    if (bound && *bound * (1 + 1e-6) >= solution.upper)
      fit.a_priori_bound = error_as_double(std::max(*bound, solution.upper));
  }

  Real error = solution.upper;
  if (problem.format != CoefficientFormat::real) {
    const FloatFormat format = float_format(problem.format);
    Measured best =
        measure(objective, grid, rounded(solution.coefficients, format), solution.noise);
    if (std::ranges::none_of(solution.coefficients,
                             [&](const Real& c) { return format.overflows(c); })) {
      fit.rounded_error = error_as_double(best.error);
    }
    if (problem.method == FitMethod::remez)
      best = optimise_in_format(objective, grid, solution, format, std::move(best));
    std::ranges::transform(best.coefficients, decimals.begin(), exact_decimal);
    error = best.error;
  }
  set_coefficients(fit, problem, objective, decimals);
  fit.max_error = error_as_double(error);
  fit.max_error_decimal = to_decimal(error, kErrorDigits);
  fit.f64_evaluation_error = horner_error_in_f64(fit, objective, grid, solution);
  return fit;
}

}  // namespace polytrig::remez

namespace polytrig {

std::vector<ErrorPoint> error_curve(const FitProblem& problem, const Fit& fit, int count) {
  using namespace remez;
  const Precision precision(fit.precision_bits);
  FitProblem fitted = problem;
  fitted.powers = fit.powers;
  Objective objective(checked(fitted));
  Coefficients coefficients;
  for (const int power : objective.powers()) {
    coefficients.emplace_back(
        fit.decimals[std::ranges::find(fit.powers, power) - fit.powers.begin()]);
  }
  std::vector<ErrorPoint> points;
  const Interval& range = objective.range();
  for (int i = 0; i < count; ++i) {
    const Real x =
        i > 0 && i == count - 1 ? range.hi : range.lo + range.width() * i / std::max(count - 1, 1);
    const Real error =
        fit.max_error == 0 ? 0 : objective.error(coefficients, objective.sample_breakpoint(x));
    points.push_back({double{x}, error_as_double(error)});
  }
  if (fit.max_error > 0) {
    for (const Peak& peak : find_peaks(objective, adaptive_grid(objective), coefficients)) {
      append_with_mirror_image(points, objective, coefficients, peak.sample);
    }
  }
  std::ranges::stable_sort(points, {}, &ErrorPoint::x);
  const auto same = [](const ErrorPoint& a, const ErrorPoint& b) {
    return a.x == b.x && a.error == b.error;
  };
  points.erase(std::unique(points.begin(), points.end(), same), points.end());
  return points;
}

}  // namespace polytrig
