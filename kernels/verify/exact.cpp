#include "kernels/verify/exact.hpp"

#include <fmt/format.h>

#include <cmath>

#include "kernels/families/family.hpp"
#include "kernels/program/big_float.hpp"
#include "kernels/verify/skeletons/reference.cuh"
#include "polytrig/error.hpp"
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
  if (metric == ErrorMetric::absolute) return std::abs(difference - exact.rest_ulps * exact.ulp);
  // Where the true value is 0, the count can overflow. A contract's six digits can state this cap.
  constexpr double kMaxUlps = 1.79769e308;
  const double unit = metric == ErrorMetric::ulp ? exact.ulp : exact.scale;
  return std::min(std::abs(difference / unit - exact.rest_ulps * (exact.ulp / unit)), kMaxUlps);
}

ExactFunction::ExactFunction(const FunctionSpec& spec) : spec_(spec) {
  if (!is_sinusoid(spec)) expression_.emplace(formulas_of(spec).front());
}

std::array<ExactValue, 2> ExactFunction::operator()(double x) const {
  const Type type = spec_.type;
  if (!expression_) {
    std::array<ExactValue, 2> values{};
    std::ranges::transform(family_of(spec_).phases, values.begin(),
                           [&](int phase) { return shifted_sine(x, phase, spec_.unit, type); });
    return values;
  }
  const auto [nearest, rest] = expression_->precise(x);
  if (!(std::abs(nearest) <= largest_finite(type))) {
    throw InputError(
        fmt::format("{} {} at x = {}", spec_.function,
                    std::isfinite(nearest) ? "overflows the type" : "has no finite value",
                    decimal_text(x, type)));
  }
  const double ulp = ulp_at(nearest, rest != 0 && (rest < 0) == (nearest < 0), type);
  return {ExactValue{nearest, rest / ulp, ulp, scale_at(nearest, type)}};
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
