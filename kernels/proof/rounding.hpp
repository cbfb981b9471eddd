// What is known of a floating-point number on a cell, and what single operations make of that.
#pragma once

#include <cstdint>
#include <optional>

#include "kernels/program/arithmetic.hpp"
#include "kernels/proof/model.hpp"

namespace polytrig::kernels::proof {

/// What is known of the floating-point number that a step computes.
struct Computed {
  Model model;
  Size grid = 0;  ///< It is a multiple of this power of two. Infinite for 0.
  /// If it came from an inexact rounding to nearest, which of the model's noise that rounding is.
  int last_rounding = -1;
  /// For a count, which is (bits + j * bits_in_turn) * grid in the cell's turn j.
  std::int64_t bits = 0, bits_in_turn = 0;
  bool is_count = false;
  bool is_power_of_two = false;
};

/// Thrown where a step may overflow or have no value, or the cell is too wide to follow it.
struct LostTrack {};

Computed computed_constant(double value);
Computed negated(const Computed& value);

/// The span of the value's model, less what lies between multiples of its grid.
Span span_of(const Computed& value);

/// The distance between numbers of `type` of this size.
Size spacing_at(Size size, Type type);

/// Which rounding is made. `noise` is its index among a model's noise.
struct RoundingStep {
  int noise = 0;
  Type type = Type::f64;
  Rounding mode = Rounding::rn;
};

/// Rounds an exact value. Some number of the type is known to be within `distance` of it.
Computed rounded(Computed value, const RoundingStep& step, Size distance = HUGE_VALL);

Computed rounded_quotient(const Computed& a, const Computed& b, Division division,
                          const RoundingStep& step);
Computed rounded_root(const Computed& a, Division division, const RoundingStep& step);

/// a * 2^n. Unless `may_round`, both must be normal numbers.
Computed scaled(const Computed& a, int n, const RoundingStep& step, bool may_round);

}  // namespace polytrig::kernels::proof
