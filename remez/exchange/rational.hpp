// The best rational function with real coefficients.
#pragma once

#include "remez/exchange/solution.hpp"

namespace polytrig::remez {

struct RationalEffort {
  double tolerance = 0;
  int max_iterations = 0;
  /// Whether an error below the noise will be taken for 0, so that the fit should be in its lowest
  /// terms.
  bool is_last_precision = false;
};

/// Improves `start`, which is empty or from a lower precision, until the bounds agree to the
/// tolerance. The denominator never has a zero in the domain, and the grid ends up resolving it.
Solution fit_rational(Objective& objective, Grid& grid, const Solution& start,
                      const RationalEffort& effort);

}  // namespace polytrig::remez
