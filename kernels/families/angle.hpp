// Units of angle, and their constants to more bits than a double has.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/program/number_type.hpp"

namespace polytrig::kernels {

/// The length of one turn, rounded to a double. It is exact except in radians.
double turn_length(Unit unit);

/// An expression for the radians in one `unit`.
std::string radians_expression(Unit unit);

/// At most `count` positive numbers of `type`, each far below the last, whose sum is `turns` turns.
/// With a negative part, -0 - 0 * part would lose its sign.
std::vector<double> turn_parts(double turns, Unit unit, Type type, int count);

/// The radians in one `unit`, as two such parts.
std::vector<double> radian_parts(Unit unit, Type type);

/// For every multiple x of 2^exponent, x * (high + low) is the same angle as x, but small: whole
/// turns have been dropped from the factor. A quarter turn of it has length `quarter`, which is 1
/// for radians and keeps the other units exact.
struct TurnFactor {
  double high, low, quarter;
};
TurnFactor turn_factor(Unit unit, int exponent);

/// The first `count` words of the fraction 2/pi.
std::vector<std::uint32_t> two_over_pi_words(int count);

/// Numbers of `type` in [2^exponent, 2^(exponent + 1)) that lie unusually close to a multiple of
/// a quarter turn, where a reduction cancels the most bits.
std::vector<double> near_quarter_turns(Unit unit, Type type, int exponent);

}  // namespace polytrig::kernels
