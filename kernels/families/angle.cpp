#include "kernels/families/angle.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "kernels/program/big_float.hpp"

namespace polytrig::kernels {
namespace {

/// Leaves 256 bits after the point when a constant is scaled by the largest double.
constexpr mpfr_prec_t kConstantBits = 1280;

void set_turns(BigFloat& number, double turns, Unit unit) {
  if (unit == Unit::radians) {
    mpfr_const_pi(*number, MPFR_RNDN);
    mpfr_mul_d(*number, *number, 2 * turns, MPFR_RNDN);
  } else {
    mpfr_set_d(*number, turns * turn_length(unit), MPFR_RNDN);
  }
}

/// Sets `number` to the quarter turns in an angle of 2^exponent.
void set_quarters_in_power_of_two(BigFloat& number, Unit unit, int exponent) {
  set_turns(number, 0.25, unit);
  mpfr_ui_div(*number, 1, *number, MPFR_RNDN);
  mpfr_mul_2si(*number, *number, exponent, MPFR_RNDN);
}

std::vector<double> positive_parts(BigFloat& rest, Type type, int count) {
  std::vector<double> parts;
  for (int left = count; left > 0; --left) {
    const double part = left == 1 ? round_to(mpfr_get_d(*rest, MPFR_RNDN), type)
                                  : truncate_to(mpfr_get_d(*rest, MPFR_RNDZ), type);
    if (part == 0) break;
    parts.push_back(part);
    mpfr_sub_d(*rest, *rest, part, MPFR_RNDN);
  }
  return parts;
}

}  // namespace

double turn_length(Unit unit) {
  if (unit == Unit::radians) return 2 * std::numbers::pi;
  if (unit == Unit::degrees) return 360;
  return unit == Unit::turns ? 1 : 2;
}

std::string radians_expression(Unit unit) {
  return unit == Unit::radians ? "1" : fmt::format("(2*pi/{})", turn_length(unit));
}

std::vector<double> turn_parts(double turns, Unit unit, Type type, int count) {
  BigFloat length(0, kConstantBits);
  set_turns(length, turns, unit);
  return positive_parts(length, type, count);
}

std::vector<double> radian_parts(Unit unit, Type type) {
  if (unit == Unit::radians) return {1};
  BigFloat radians(0, kConstantBits);
  set_turns(radians, 1, Unit::radians);
  mpfr_div_d(*radians, *radians, turn_length(unit), MPFR_RNDN);
  return positive_parts(radians, type, 2);
}

TurnFactor turn_factor(Unit unit, int exponent) {
  if (unit != Unit::radians) {
    const double turn = turn_length(unit);
    return {std::ldexp(std::fmod(std::ldexp(1.0, exponent), turn), -exponent), 0, turn / 4};
  }
  BigFloat factor(0, kConstantBits);
  set_quarters_in_power_of_two(factor, unit, exponent - 2);
  mpfr_frac(*factor, *factor, MPFR_RNDN);
  mpfr_mul_2si(*factor, *factor, 2 - exponent, MPFR_RNDN);
  const double high = factor.take_double(MPFR_RNDZ);
  return {high, factor.take_double(), 1};
}

std::vector<std::uint32_t> two_over_pi_words(int count) {
  BigFloat rest(0, 32 * count + 64);
  set_quarters_in_power_of_two(rest, Unit::radians, 0);
  std::vector<std::uint32_t> words(count);
  for (std::uint32_t& word : words) {
    mpfr_mul_2si(*rest, *rest, 32, MPFR_RNDN);
    word = mpfr_get_ui(*rest, MPFR_RNDZ);
    mpfr_frac(*rest, *rest, MPFR_RNDN);
  }
  return words;
}

std::vector<double> near_quarter_turns(Unit unit, Type type, int exponent) {
  if (std::ldexp(8.0, exponent) < turn_length(unit)) return {};
  // The numbers of the binade are m * step. The denominators of the continued fraction of
  // step / quarter are the m that come closer to a multiple of the quarter than any smaller one.
  const int step_exponent = exponent + 1 - traits(type).precision;
  const double first = std::ldexp(1.0, traits(type).precision - 1);
  BigFloat rest(0, kConstantBits);
  set_quarters_in_power_of_two(rest, unit, step_exponent);

  std::vector<double> numbers;
  for (double before = 0, denominator = 1; denominator < 2 * first;) {
    if (denominator * 64 > first) {
      const double multiple = std::ceil(first / denominator) * denominator;
      if (multiple < 2 * first) numbers.push_back(std::ldexp(multiple, step_exponent));
    }
    mpfr_frac(*rest, *rest, MPFR_RNDN);
    mpfr_ui_div(*rest, 1, *rest, MPFR_RNDN);
    const double next = std::floor(mpfr_get_d(*rest, MPFR_RNDZ)) * denominator + before;
    before = denominator;
    denominator = next;
  }
  return numbers;
}

}  // namespace polytrig::kernels
