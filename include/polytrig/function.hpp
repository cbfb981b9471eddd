// What a generated function computes, on which numbers, and what one call of it costs.
#pragma once

#include <cmath>
#include <string>

namespace polytrig {

/// The type of a function's argument and result. f16x2 is CUDA's __half2: the function is applied
/// to each of its two halves, and ranges and errors are those of one half.
enum class Type { f16x2, f32, f64 };

/// To nearest, toward zero, up and down, named as in PTX.
enum class Rounding { rn, rz, ru, rd };

/// The unit of an angle. A turn is 2 pi radians.
enum class Unit { radians, turns, half_turns, degrees };

/// The range reduction of a periodic function. It subtracts a multiple of a full, half or quarter
/// turn from the angle, which leaves at most 1/2, 1/4 or 1/8 of a turn for the polynomial.
enum class Period { none, full, half, quarter };

struct FunctionSpec {
  std::string function = "sin";  ///< A name such as "sin" or "atan2", or an expression in x.
  Unit unit = Unit::radians;
  Type type = Type::f32;
  /// The domain: numbers of `type`, both included. Infinite ends mean every input, NaN too.
  /// For atan2 it is that of each argument.
  double lo = -INFINITY, hi = INFINITY;
};

/// The least and the greatest result that a function may give. Either may be infinite.
struct ResultBound {
  double lo = -INFINITY, hi = INFINITY;
};

/// What one call costs on a GPU. An issue slot is one instruction of a warp. The special-function
/// unit (SFU) is the hardware behind __sinf.
struct Cost {
  int issue_slots = 0;
  int sfu_operations = 0;
  int wide_reads = 0;         ///< FMAs of three different registers, which can take a cycle more.
  int double_operations = 0;  ///< Of an f64 function, those that take the pipe for doubles.
};

}  // namespace polytrig
