#include "kernels/verify/exact.hpp"

#include <fmt/format.h>

#include <cmath>

#include "kernels/families/ratio.hpp"
#include "kernels/program/big_float.hpp"
#include "kernels/verify/skeletons/reference.cuh"
#include "polytrig/error.hpp"
#include "remez/expression/functions.hpp"
#include "support/parallel.hpp"

namespace polytrig::kernels {
namespace {

/// Resolves 2^-40 ULP of a double.
constexpr mpfr_prec_t kExactBits = 96;

double ulp_at(double nearest, bool rest_is_outward, Type type) {
  if (type != Type::f64) return spacing(nearest * sweep::kJustBelowOne, type);
  return spacing(rest_is_outward ? nearest : std::nextafter(nearest, 0.0), type);
}

double scale_at(double nearest, Type type) {
  return std::max(std::abs(nearest), std::ldexp(1.0, traits(type).min_exponent));
}

ExactValue take_value(BigFloat& number, Type type) {
  const double nearest = number.take_double();
  const double ulp = ulp_at(nearest, mpfr_sgn(*number) * nearest > 0, type);
  mpfr_div_d(*number, *number, ulp, MPFR_RNDN);
  return {nearest, number.take_double(), ulp, scale_at(nearest, type)};
}

/// `number` is an angle in radians.
ExactValue take_angle(BigFloat& number, const FunctionSpec& spec) {
  if (spec.unit != Unit::radians) {
    BigFloat half_turn(0, kExactBits);
    mpfr_const_pi(*half_turn, MPFR_RNDN);
    mpfr_div(*number, *number, *half_turn, MPFR_RNDN);
    mpfr_mul_d(*number, *number, turn_length(spec.unit) / 2, MPFR_RNDN);
  }
  return take_value(number, spec.type);
}

/// sin(x + quarters quarter turns).
ExactValue shifted_sine(double x, int quarters, Unit unit, Type type) {
  BigFloat number(x, kExactBits);
  if (unit != Unit::radians) {
    // These remainders are exact, so the true zeros come out as zeros.
    const double turn = turn_length(unit);
    int taken = 0;
    const double rest = std::remquo(std::fmod(x, turn), turn / 4, &taken);
    quarters += taken + 4;
    mpfr_const_pi(*number, MPFR_RNDN);
    mpfr_mul_d(*number, *number, 2 * rest, MPFR_RNDN);
    mpfr_div_d(*number, *number, turn, MPFR_RNDN);
  }
  (quarters % 2 == 0 ? mpfr_sin : mpfr_cos)(*number, *number, MPFR_RNDN);
  if (quarters % 4 >= 2) mpfr_neg(*number, *number, MPFR_RNDN);
  return take_value(number, type);
}

}  // namespace

double error_of(double result, const ExactValue& exact, ErrorMetric metric) {
  if (!std::isfinite(result)) return INFINITY;
  const double difference = result - exact.nearest;
  if (metric == ErrorMetric::absolute) {
    return std::abs(difference - exact.rest_ulps * exact.ulp) + exact.slack;
  }
  // Where the true value is 0, the count can overflow. A contract's six digits can state this cap.
  constexpr double kMaxUlps = 1.79769e308;
  const double unit = metric == ErrorMetric::ulp ? exact.ulp : exact.scale;
  return std::min(
      std::abs(difference / unit - exact.rest_ulps * (exact.ulp / unit)) + exact.slack / unit,
      kMaxUlps);
}

ExactValue for_every_pair(ExactValue exact, const FunctionSpec& spec, double t,
                          double ratio_error) {
  exact.slack = sweep::ratio_slack(t, ratio_error, spacing(t, spec.type), value_at(1, spec.type),
                                   turn_length(Unit::radians) / turn_length(spec.unit));
  const double least = std::abs(exact.nearest) - exact.slack;
  const double ulp = std::min(exact.ulp, ulp_at(std::max(least, 0.0), false, spec.type));
  exact.rest_ulps *= exact.ulp / ulp;
  exact.ulp = ulp;
  exact.scale = scale_at(std::max(least, 0.0), spec.type);
  return exact;
}

ExactValue exact_angle(const FunctionSpec& spec, double y, double x) {
  BigFloat number(y, kExactBits), run(x, kExactBits);
  mpfr_atan2(*number, *number, *run, MPFR_RNDN);
  return take_angle(number, spec);
}

double correctly_rounded(const ExactValue& exact, Type type) {
  if (type == Type::f64 || exact.rest_ulps == 0) return round_to(exact.nearest, type);
  // The nearest double may be a tie that the true value is not.
  return round_to(std::nextafter(exact.nearest, exact.rest_ulps * INFINITY), type);
}

ExactFunction::ExactFunction(const FunctionSpec& spec) : spec_(spec), family_(&family_of(spec)) {
  const bool is_one_call =
      !family_->library.empty() && remez::find_function(family_->library[0]) != nullptr;
  if (!is_one_call && !is_of_ratio(spec)) expression_.emplace(formulas_of(spec).front());
}

std::array<ExactValue, 2> ExactFunction::operator()(double x) const {
  const Type type = spec_.type;
  if (family_ == &ratio_family()) {
    return {exact_angle(spec_, std::abs(x), std::copysign(1.0, x)), exact_angle(spec_, 1, x)};
  }
  if (!family_->phases.empty()) {
    std::array<ExactValue, 2> values{};
    std::ranges::transform(family_->phases, values.begin(),
                           [&](int phase) { return shifted_sine(x, phase, spec_.unit, type); });
    return values;
  }
  ExactValue exact;
  if (expression_) {
    const auto [nearest, rest] = expression_->precise(x);
    const double ulp = ulp_at(nearest, rest != 0 && (rest < 0) == (nearest < 0), type);
    exact = {nearest, rest / ulp, ulp, scale_at(nearest, type)};
  } else {
    BigFloat number(x, kExactBits);
    remez::find_function(family_->library[0])->precise(*number, *number, MPFR_RNDN);
    exact = family_->angle == Angle::result ? take_angle(number, spec_) : take_value(number, type);
  }
  if (!(std::abs(exact.nearest) <= largest_finite(type))) {
    throw InputError(
        fmt::format("{} {} at x = {}", spec_.function,
                    std::isfinite(exact.nearest) ? "overflows the type" : "has no finite value",
                    decimal_text(x, type)));
  }
  return {exact};
}

std::vector<std::array<ExactValue, 2>> ExactFunction::at_each(std::span<const double> x) const {
  constexpr std::size_t kInputsInTask = 256;
  std::vector<std::array<ExactValue, 2>> values(x.size());
  parallel_for((x.size() + kInputsInTask - 1) / kInputsInTask, [&](std::size_t task) {
    const std::size_t end = std::min(x.size(), (task + 1) * kInputsInTask);
    for (std::size_t i = task * kInputsInTask; i < end; ++i) values[i] = (*this)(x[i]);
  });
  return values;
}

}  // namespace polytrig::kernels
