// The largest magnitude of a polynomial, from its Bernstein form.
#pragma once

#include <span>

namespace polytrig::remez {

struct Bracket {
  double lo = 0, hi = 0;
};

/// Proved bounds on the largest |sum of coefficients[k] * t^k| for t in [-1, 1]. They are about
/// `slack` apart, or as near as rounding allows. No coefficient exceeds 1 in size.
Bracket largest_value(std::span<const double> coefficients, double slack);

}  // namespace polytrig::remez
