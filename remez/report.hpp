// From multiprecision results to the digits and doubles that callers get.
#pragma once

#include "remez/exchange/solution.hpp"

namespace polytrig::remez {

/// Finishes the fit of a checked problem in its format. A drowned solution is taken for exact.
Fit report(const FitProblem& problem, Objective& objective, const Grid& grid, Solution solution);

}  // namespace polytrig::remez
