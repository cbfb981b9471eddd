// Turns a multiprecision solution into the digits and doubles that callers get.
#pragma once

#include "remez/exchange/solution.hpp"

namespace polytrig::remez {

/// Rounds the solution of a checked problem to its format, and measures the result. An error below
/// the rounding noise is reported as 0.
Fit report(const FitProblem& problem, Objective& objective, const Grid& grid, Solution solution);

}  // namespace polytrig::remez
