// What a generated function computes, on which numbers, and what one call of it costs.
#pragma once

#include <cmath>
#include <string>

namespace polytrig {

/// f16x2 is a pair of halves, to which a function does the same; its values are those of one lane.
enum class Type { f16x2, f32, f64 };

/// To nearest, toward zero, up and down, named as in PTX.
enum class Rounding { rn, rz, ru, rd };

enum class Unit { radians, turns, half_turns, degrees };

/// What is taken away: turns, half turns or quarter turns, which leaves +-1/2, +-1/4 or +-1/8 turn.
enum class Period { none, full, half, quarter };

struct FunctionSpec {
  std::string function = "sin";  ///< "sin", "cos", "sincos" or an expression in x.
  Unit unit = Unit::radians;
  Type type = Type::f32;
  /// The domain: numbers of `type`, both included. Infinite ends mean every input, NaN too.
  double lo = -INFINITY, hi = INFINITY;
};

/// What one evaluation asks of a multiprocessor.
struct Cost {
  int issue_slots = 0;
  int sfu_operations = 0;
  int wide_reads = 0;  ///< FMAs of three different registers, which can take a cycle more.
};

}  // namespace polytrig
