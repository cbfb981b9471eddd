// The error is factor * p / q - goal, as in the solver. On a cell it is a polynomial, whose
// coefficients are those of its series at the middle, plus Lagrange's remainder. The fit and the
// function cancel in those coefficients, which are computed at a point and so to many digits. They
// do not cancel in the remainder, but a high power of the cell's radius makes that small.
#include "remez/proof/error_model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "polytrig/error.hpp"
#include "remez/proof/bernstein.hpp"
#include "remez/proof/singularity.hpp"

namespace polytrig::remez {
namespace {

/// A polynomial's series is known to any length. This one is more than is ever asked for.
constexpr int kAllTerms = 2 * kMaxDegree;

/// A cell whose terms exceed 2 to this power is left to the plain enclosure.
constexpr double kMaxLog2Term = 1e6;

Series translated(const Series& polynomial, const Ball& offset) {
  const auto shift = [&](arb_poly_t result, const arb_poly_t operand, slong, slong bits) {
    arb_poly_taylor_shift(result, operand, offset.get(), bits);
  };
  return Series::of(shift, polynomial);
}

/// Bounds on the largest |sum of terms[k] * t^k + rest| for t in [-1, 1].
ErrorBounds bounds_of_polynomial(const std::vector<Ball>& terms, Ball rest, const Real& slack) {
  double log2_unit = -HUGE_VAL;
  for (const Ball& term : terms) log2_unit = std::max(log2_unit, log2_bound(term));
  if (log2_unit == -HUGE_VAL) return {0, largest_magnitude(rest), true};
  if (std::max(log2_unit, log2_bound(rest)) > kMaxLog2Term) return {};
  log2_unit = std::max(log2_unit, -kMaxLog2Term);
  const Ball unit = point_ball(power_of_two(log2_unit));
  std::vector<double> coefficients;
  for (const Ball& term : terms) {
    coefficients.push_back(arf_get_d(arb_midref((term / unit).get()), ARF_RND_NEAR));
    arb_add_error(rest.get(), (term - coefficients.back() * unit).get());
  }
  const Real margin = largest_magnitude(rest);
  const Bracket largest =
      largest_value(coefficients, double{std::max(slack, margin) / power_of_two(log2_unit)});
  const Ball lower = largest.lo * unit - point_ball(margin);
  return {0 < lower ? least_magnitude(lower) : 0,
          largest_magnitude(largest.hi * unit + point_ball(margin)), true};
}

}  // namespace

ErrorModel::ErrorModel(const FitProblem& problem, const Fit& fit)
    : numerator_(nonzero_terms(fit.powers, fit.decimals)),
      denominator_(fit.denominator_powers.empty()
                       ? Terms{{0}, {"1"}}
                       : nonzero_terms(fit.denominator_powers, fit.denominator_decimals)) {
  const int function = parse(problem.function, formula_);
  const int weight = problem.weight.empty() ? -1 : parse(problem.weight, formula_);
  const auto weighted = [&](int node) {
    if (problem.relative) return formula_.append(Op::divide, node, function);
    return weight < 0 ? node : formula_.append(Op::multiply, node, weight);
  };
  if ((problem.relative || weight >= 0) && !numerator_.powers.empty()) {
    lowest_power_ = std::ranges::min(numerator_.powers);
  }
  factor_ =
      weighted(parse(lowest_power_ == 0 ? "1" : fmt::format("x^{}", lowest_power_), formula_));
  goal_ = problem.relative ? formula_.append_number("1") : weighted(function);
  encloser_.emplace(formula_, std::max(factor_, goal_));

  const int numerator = append_polynomial(numerator_);
  const int quotient = formula_.append(Op::divide, numerator, append_polynomial(denominator_));
  error_ = weighted(formula_.append(Op::subtract, quotient, function));
  lo_ = parse_constant(problem.lo, formula_);
  hi_ = parse_constant(problem.hi, formula_);
}

ErrorModel::Terms ErrorModel::nonzero_terms(const std::vector<int>& powers,
                                            const std::vector<std::string>& decimals) {
  if (powers.size() != decimals.size()) throw InputError("each power needs one coefficient");
  Terms terms;
  for (std::size_t k = 0; k < powers.size(); ++k) {
    const int least = k == 0 ? 0 : powers[k - 1] + 1;
    if (powers[k] < least || powers[k] > kMaxDegree) {
      throw InputError(fmt::format("the powers must ascend from 0 to at most {}", kMaxDegree));
    }
    Real value;
    if (mpfr_set_str(value.get(), decimals[k].c_str(), 0, MPFR_RNDN) != 0 || !is_finite(value)) {
      throw InputError(fmt::format("the coefficient '{}' is not a number", decimals[k]));
    }
    if (value == 0) continue;
    terms.powers.push_back(powers[k]);
    terms.decimals.push_back(decimals[k]);
  }
  return terms;
}

int ErrorModel::append_polynomial(const Terms& polynomial) {
  const int x = formula_.append(Op::x);
  int sum = formula_.append_number("0");
  for (std::size_t k = polynomial.powers.size(); k-- > 0;) {
    sum = formula_.append(Op::add, sum, parse_constant(polynomial.decimals[k], formula_));
    const int lower = k > 0 ? polynomial.powers[k - 1] : 0;
    for (int power = lower; power < polynomial.powers[k]; ++power) {
      sum = formula_.append(Op::multiply, sum, x);
    }
  }
  return sum;
}

Interval ErrorModel::range() const {
  const Ball lo = constant_of(formula_, lo_).ball(), hi = constant_of(formula_, hi_).ball();
  if (!is_finite(lo) || !is_finite(hi)) {
    throw CheckFailed("no proof: an end of the range cannot be enclosed; write it more simply");
  }
  Interval range;
  Real unused;
  arb_get_interval_mpfr(range.lo.get(), unused.get(), lo.get());
  arb_get_interval_mpfr(unused.get(), range.hi.get(), hi.get());
  return range;
}

int ErrorModel::degree() const {
  const auto highest = [](const Terms& terms) {
    return terms.powers.empty() ? 0 : terms.powers.back();
  };
  return std::max(highest(numerator_), highest(denominator_));
}

Series ErrorModel::series_about(const Terms& polynomial, int lowest_power, const Ball& x) {
  const auto fill = [&](arb_poly_t result, const arb_poly_t, slong, slong) {
    for (std::size_t k = 0; k < polynomial.powers.size(); ++k) {
      arb_poly_set_coeff_arb(result, polynomial.powers[k] - lowest_power,
                             literal_ball(polynomial.decimals[k]).get());
    }
  };
  return translated(Series::of(fill, Series(0, kAllTerms)), x);
}

Series ErrorModel::error_series(const Interval& cell, int terms, const Series& numerator,
                                const Series& denominator) {
  const bool is_far_point = cell.lo == cell.hi && cell.lo != 0;
  if (zeros_ && !is_far_point) {
    encloser_->enclose(cell.lo, cell.hi, terms, *zeros_);
  } else {
    encloser_->enclose(cell.lo, cell.hi, terms);
  }
  return encloser_->series(factor_) * numerator / denominator - encloser_->series(goal_);
}

ErrorModel::Values ErrorModel::values_at(const Real& x) {
  const Series error =
      error_series({x, x}, 2, series_about(numerator_, lowest_power_, point_ball(x)),
                   series_about(denominator_, 0, point_ball(x)));
  return {error[0], encloser_->series(goal_)[0]};
}

void ErrorModel::use_zeros_at_origin() {
  encloser_->enclose(0, 0, 2);
  if (encloser_->series(factor_).terms() > 1 && encloser_->series(goal_).terms() > 1) return;
  if (const Encloser::Zeros& zeros = encloser_->zeros_at(0); zeros.is_exact) zeros_ = zeros;
}

ErrorBounds ErrorModel::by_taylor(const Interval& cell, int terms, const Real& slack) {
  const Real middle = ldexp(cell.lo + cell.hi, -1);
  const Ball centre = point_ball(middle);
  const Ball radius =
      upper_end(Ball::of(arb_max, point_ball(cell.hi) - centre, centre - point_ball(cell.lo)));
  const Ball offsets = hull(0 - radius, radius);

  // About the middle, a polynomial's terms cancel far less than they do about 0.
  const Series numerator = series_about(numerator_, lowest_power_, centre);
  const Series denominator = series_about(denominator_, 0, centre);
  const Series on_cell = error_series(cell, terms + 1, translated(numerator, offsets),
                                      translated(denominator, offsets));
  const Series at_centre =
      error_series({middle, middle}, std::max(on_cell.terms() - 1, 2), numerator, denominator);
  ErrorBounds plain{least_magnitude(at_centre[0]), largest_magnitude(on_cell[0])};

  // The series is cut where the remainder is least.
  std::vector<Ball> scaled;
  std::size_t count = 0;
  Ball power = 1, remainder = on_cell[0];
  for (int k = 1; k < on_cell.terms() && k <= at_centre.terms(); ++k) {
    scaled.push_back(at_centre[k - 1] * power);
    power = power * radius;
    if (Ball rest = on_cell[k] * power; count == 0 || log2_bound(rest) < log2_bound(remainder)) {
      remainder = std::move(rest);
      count = k;
    }
  }
  if (count == 0) return plain;
  scaled.resize(count);
  const ErrorBounds taylor = bounds_of_polynomial(scaled, hull(remainder, 0 - remainder), slack);
  return {std::max(plain.lower, taylor.lower), std::min(plain.upper, taylor.upper), true};
}

ErrorBounds ErrorModel::about_point(const Constant& point, const Interval& cell) const {
  ErrorBounds bounds{0, 0};
  for (const int side : {-1, 1}) {
    const Ball reach = (point_ball(side < 0 ? cell.lo : cell.hi) - point.ball()) * side;
    const Constant room = (constant_of(formula_, side < 0 ? lo_ : hi_) + point * -1) * side;
    if (reach <= 0 || room.is_zero() || room.ball() < 0) continue;
    if (!(reach <= 1)) throw NoExpansion();
    const Expansion start(upper_end(reach), point);
    const Expansion error = expand(formula_, error_, start + start.term(side, 1));
    bounds.upper = std::max(bounds.upper, largest_magnitude(error.values()));
    const Constant behind = (point + constant_of(formula_, side < 0 ? hi_ : lo_) * -1) * side;
    if (behind.is_zero() || 0 < behind.ball()) {
      bounds.lower = std::max(bounds.lower, least_magnitude(error.limit().ball()));
    }
  }
  return bounds;
}

ErrorBounds ErrorModel::by_expansion(const Interval& cell) const {
  // A ball is a little wider than its cell, so a point just outside also spoils Taylor's formula.
  const Real margin = cell.width() / 4;
  for (const Constant& point :
       likely_singular_points(formula_, cell.lo - margin, cell.hi + margin)) {
    try {
      return about_point(point, cell);
    } catch (const NoExpansion&) {
      continue;
    }
  }
  return {};
}

}  // namespace polytrig::remez
