// The best polynomial with real coefficients.
#pragma once

#include "remez/exchange/solution.hpp"

namespace polytrig::remez {

/// Exchanges until the bounds agree to a relative `tolerance`. Adds points to the grid where the
/// error turns out to ripple faster than it resolves.
Solution exchange(Objective& objective, Grid& grid, double tolerance, int max_iterations);

}  // namespace polytrig::remez
