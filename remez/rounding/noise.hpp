// Coefficients that are 0 but for the solver's noise.
#pragma once

#include "remez/exchange/solution.hpp"

namespace polytrig::remez {

/// Sets such coefficients of a converged exchange to 0, if the error is as small without them.
void clear_noise(Objective& objective, const Grid& grid, Solution& solution, double tolerance);

}  // namespace polytrig::remez
