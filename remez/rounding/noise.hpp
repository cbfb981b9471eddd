// Removes coefficients that would be 0 if the solver were exact.
#pragma once

#include "remez/exchange/solution.hpp"

namespace polytrig::remez {

/// Sets them to 0 in a converged solution, provided that the error does not grow.
void clear_noise(Objective& objective, const Grid& grid, Solution& solution, double tolerance);

}  // namespace polytrig::remez
