#include "kernels/proof/rounding.hpp"

#include <algorithm>
#include <bit>

namespace polytrig::kernels::proof {
namespace {

Size least_normal(Type type) { return std::ldexp(1.0L, traits(type).min_exponent); }

/// Adds what the SFU errs by before the last rounding, and what it loses to `underflows`.
Model with_sfu_error(Model exact, Division division, Type type, Size underflows) {
  if (division == Division::ieee) return exact;
  exact.slack += (error_before_rounding(division, type) * span_of(exact).most() +
                  underflows * spacing_at(0, type)) *
                 kOutward;
  return exact;
}

}  // namespace

Computed computed_constant(double value) {
  if (!std::isfinite(value)) throw LostTrack();
  if (value == 0) return {.grid = HUGE_VALL};
  int exponent = 0;
  const auto digits = static_cast<std::uint64_t>(std::abs(std::frexp(value, &exponent)) * 0x1p53);
  return {.model = model_of(Ball(value)),
          .grid = std::ldexp(1.0L, exponent - 53 + std::countr_zero(digits)),
          .is_power_of_two = std::has_single_bit(digits)};
}

Computed negated(const Computed& value) {
  return {.model = -value.model,
          .grid = value.grid,
          .last_rounding = value.last_rounding,
          .is_power_of_two = value.is_power_of_two};
}

Span span_of(const Computed& value) {
  const Span span = span_of(value.model);
  if (value.grid == 0 || value.grid == HUGE_VALL) return span;
  return {std::ceil(span.lo / value.grid) * value.grid,
          std::floor(span.hi / value.grid) * value.grid};
}

Size spacing_at(Size size, Type type) {
  const int binade = std::clamp(std::ilogb(size), traits(type).min_exponent, 1 << 13);
  return std::ldexp(1.0L, binade + 1 - traits(type).precision);
}

Computed rounded(Computed value, const RoundingStep& step, Size distance) {
  const auto [noise, type, mode] = step;
  const Span span = span_of(value.model);
  const Size most = span.most();
  if (most > largest_finite(type) && distance > 0) throw LostTrack();
  Computed result{std::move(value.model), std::max(value.grid, spacing_at(span.least(), type))};
  const Size ulp = spacing_at(most, type);
  if (distance == 0 || most == 0 || value.grid >= ulp) return result;

  Size error = ulp / 2;
  if (mode == Rounding::rn) {
    // What barely passes a power of two is rounded to that power.
    const Size excess = most - std::ldexp(ulp, traits(type).precision - 1);
    if (excess > 0) error = std::clamp(excess, spacing_at(most / 2, type) / 2, error);
    error = std::min(error, distance);
    result.last_rounding = noise;
  } else if (mode == Rounding::rz && span.least() == 0) {
    error = ulp;
  } else {
    const bool upward = mode == Rounding::ru || (mode == Rounding::rz && span.hi < 0);
    result.model = std::move(result.model) + model_of(exact_ball(upward ? error : -error));
  }
  result.model.noise.resize(noise + 1);
  result.model.noise.back() = error;
  return result;
}

Computed rounded_quotient(const Computed& a, const Computed& b, Division division,
                          const RoundingStep& step) {
  const Span divisor = span_of(b);
  const Size least = division == Division::ieee ? 0 : 2 * least_normal(step.type);
  if (divisor.least() <= least || divisor.most() * least >= 1) throw LostTrack();
  const Model exact = a.model * reciprocal(b.model);
  return rounded({with_sfu_error(exact, division, step.type, 2 + 2 / divisor.least())}, step);
}

Computed rounded_root(const Computed& a, Division division, const RoundingStep& step) {
  const Span span = span_of(a);
  if (span.lo < 0) throw LostTrack();
  // To keep its seed finite at 0, the SFU's root of a tiny double comes out too small.
  const bool is_tiny = span.lo == 0 || (division != Division::ieee && span.lo < 0x1p-900);
  const Model exact =
      is_tiny ? model_of(Span{0, std::sqrt(span.hi) * kOutward}) : square_root(a.model);
  return rounded({with_sfu_error(exact, division, step.type, 0)}, step);
}

Computed scaled(const Computed& a, int n, const RoundingStep& step, bool may_round) {
  const Size factor = std::ldexp(1.0L, n);
  const Span before = span_of(a);
  Computed result = a;
  result.model = a.model * model_of(exact_ball(factor));
  result.grid *= factor;
  result.is_count = false;
  if (before.most() * factor > largest_finite(step.type)) throw LostTrack();
  if (before.least() * std::min(factor, 1.0L) >= least_normal(step.type)) return result;
  // The first of two factors must leave a normal number, or there would be two roundings.
  if (!may_round || before.least() * std::sqrt(factor) < 2 * least_normal(step.type)) {
    throw LostTrack();
  }
  return rounded({result.model, result.grid}, step);
}

}  // namespace polytrig::kernels::proof
