#include "kernels/program/number_type.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>

namespace polytrig::kernels {
namespace {

/// The exponent of the binade of `value`; subnormal numbers share that of the smallest normal one.
int binade_of(double value, Type type) {
  const int exponent = static_cast<int>(std::bit_cast<std::uint64_t>(value) >> 52 & 0x7ff) - 1023;
  return std::clamp(exponent, traits(type).min_exponent, traits(type).max_exponent);
}

}  // namespace

double largest_finite(Type type) {
  if (type == Type::f16x2) return 65504;
  return type == Type::f32 ? FLT_MAX : DBL_MAX;
}

double spacing(double value, Type type) {
  const auto binade = std::bit_cast<double>(std::uint64_t(binade_of(value, type) + 1023) << 52);
  return binade / static_cast<double>(std::uint64_t{1} << (traits(type).precision - 1));
}

double round_to(double value, Type type) {
  if (type == Type::f64) return value;
  if (type == Type::f32) return static_cast<float>(value);
  const double step = spacing(value, type);
  const double rounded = std::nearbyint(value / step) * step;
  return std::abs(rounded) > largest_finite(type) ? std::copysign(INFINITY, value) : rounded;
}

double truncate_to(double value, Type type) {
  const double step = spacing(value, type);
  return std::trunc(value / step) * step;
}

std::int64_t ordinal_of(double value, Type type) {
  const std::int64_t binades_below = binade_of(value, type) - traits(type).min_exponent;
  const std::int64_t magnitude = (binades_below << (traits(type).precision - 1)) +
                                 static_cast<std::int64_t>(std::abs(value) / spacing(value, type));
  return std::signbit(value) ? ~magnitude : magnitude;
}

double value_at(std::int64_t ordinal, Type type) {
  if (ordinal < 0) return -value_at(~ordinal, type);
  const int fraction_bits = traits(type).precision - 1;
  const std::int64_t binades_below = std::max<std::int64_t>((ordinal >> fraction_bits) - 1, 0);
  return std::ldexp(static_cast<double>(ordinal - (binades_below << fraction_bits)),
                    static_cast<int>(binades_below) + traits(type).min_exponent - fraction_bits);
}

std::string hex_text(double value) { return fmt::format("{:a}", value); }

std::string decimal_text(double value, Type type) {
  return type == Type::f64 ? fmt::format("{}", value)
                           : fmt::format("{}", static_cast<float>(value));
}

}  // namespace polytrig::kernels
