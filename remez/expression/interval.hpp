// The range of a problem, at the working precision.
#pragma once

#include <algorithm>
#include <string>

#include "remez/expression/real.hpp"

namespace polytrig::remez {

struct Interval {
  Real lo, hi;

  [[nodiscard]] Real width() const { return hi - lo; }
  /// The largest |x|.
  [[nodiscard]] Real reach() const { return std::max(abs(lo), abs(hi)); }
  [[nodiscard]] bool crosses_zero() const { return lo < 0 && hi > 0; }
};

/// Evaluates the ends with enough bits to tell them apart. Throws InputError if the range is empty
/// or reversed.
Interval checked_interval(const std::string& lo, const std::string& hi);

}  // namespace polytrig::remez
