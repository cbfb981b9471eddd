#include "remez/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "polytrig/error.hpp"
#include "remez/exchange/classical.hpp"
#include "remez/exchange/denominator.hpp"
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
  const std::vector<double> sizes = log2_term_sizes(objective, grid, solution.coefficients);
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

void require_no_pole(Objective& objective, Grid grid, const std::vector<std::string>& decimals) {
  const Coefficients printed(decimals.begin(), decimals.end());
  if (const std::optional<Interval> pole = resolve_denominator(objective, grid, printed)) {
    throw CheckFailed(fmt::format(
        "once its coefficients are rounded, the denominator may be 0 near x = {}; choose a wider "
        "format or lower degrees",
        to_decimal(pole->lo, 6)));
  }
}

std::string fixed_decimal(const std::string& text, CoefficientFormat format) {
  if (format != CoefficientFormat::real) return text;
  const int safe_digits = static_cast<int>((Precision::bits() - kLostBits) * std::log10(2.0));
  return to_decimal(constant_value(text), safe_digits);
}

void set_coefficients(Fit& fit, const FitProblem& problem, const Objective& objective,
                      const std::vector<std::string>& free_decimals) {
  auto next_free = free_decimals.begin();
  const auto fill = [&](const std::vector<int>& powers, const std::vector<int>& free,
                        const std::map<int, std::string>& fixed, std::vector<std::string>& decimals,
                        std::vector<double>& coefficients) {
    for (const int power : powers) {
      decimals.push_back(std::ranges::binary_search(free, power) ? *next_free++
                         : fixed.contains(power) ? fixed_decimal(fixed.at(power), problem.format)
                                                 : "0");
      coefficients.push_back(double{Real(decimals.back())});
    }
  };
  fit.powers = problem.powers;
  fit.denominator_powers = problem.denominator_powers;
  fill(fit.powers, objective.powers(), problem.fixed, fit.decimals, fit.coefficients);
  fill(fit.denominator_powers, objective.denominator_powers(), problem.fixed_denominator,
       fit.denominator_decimals, fit.denominator_coefficients);
}

Real sum_of_magnitudes(const Coefficients& coefficients, const std::vector<int>& powers,
                       int lowest_power, const Real& x) {
  Real sum;
  for (std::size_t k = 0; k < coefficients.size(); ++k) {
    if (coefficients[k] != 0) sum += abs(coefficients[k] * pow(x, powers[k] - lowest_power));
  }
  return sum;
}

/// Horner's rule loses about one rounding error of the sum of the terms' magnitudes. That sum grows
/// with |x| and the weight, so the ends and the peaks are enough to find its size.
double horner_error_in_f64(const Fit& fit, const Objective& objective, const Grid& grid,
                           const Solution& solution) {
  if (objective.powers().empty()) return 0;
  const Coefficients numerator(fit.decimals.begin(), fit.decimals.end());
  const Coefficients denominator(fit.denominator_decimals.begin(), fit.denominator_decimals.end());
  Real largest;
  const auto take_in = [&](const Sample& sample) {
    const Real& x = sample.x;
    const int lowest = objective.powers()[0];
    Real sum = sum_of_magnitudes(numerator, fit.powers, lowest, x);
    if (objective.is_rational()) {
      const Real q = abs(objective.denominator_at(solution.coefficients, x));
      const Real p = abs(horner(numerator, fit.powers, x) * pow(x, fit.powers[0] - lowest));
      sum = (sum + p / q * sum_of_magnitudes(denominator, fit.denominator_powers, 0, x)) / q;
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
    if (is_finite(best.error) && std::ranges::none_of(solution.coefficients, [&](const Real& c) {
          return format.overflows(c);
        })) {
      fit.rounded_error = error_as_double(best.error);
    }
    if (problem.method == FitMethod::remez)
      best = optimise_in_format(objective, grid, solution, format, std::move(best));
    std::ranges::transform(best.coefficients, decimals.begin(), exact_decimal);
    error = best.error;
  }
  if (objective.is_rational()) require_no_pole(objective, grid, decimals);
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
  // With the whole denominator fixed, the coefficients are those of the numerator.
  for (std::size_t j = 0; j < fit.denominator_powers.size(); ++j) {
    fitted.fixed_denominator[fit.denominator_powers[j]] = fit.denominator_decimals[j];
  }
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
    Grid grid = adaptive_grid(objective);
    resolve_denominator(objective, grid, coefficients);
    for (const Peak& peak : find_peaks(objective, grid, coefficients)) {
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
