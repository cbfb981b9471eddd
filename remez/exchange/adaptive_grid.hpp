// Chooses the points at which a problem's error is sampled.
#pragma once

#include <vector>

#include "remez/exchange/objective.hpp"

namespace polytrig::remez {

/// Samples in ascending order, from one end of the domain to the other.
using Grid = std::vector<Sample>;

/// A grid that resolves the polynomial and every part of the expression, with a breakpoint on each
/// kink and cusp. Throws InputError at a pole, a jump or a NaN, and where the function varies too
/// fast.
Grid adaptive_grid(Objective& objective);

/// Adds grid points wherever neighbouring peaks of the error have too few between them.
void resolve_ripples(Objective& objective, Grid& grid, std::vector<Real> peaks);

/// The point at `fraction` of the way through the domain's Chebyshev distribution, from 0 to 1.
Real chebyshev_point(const Interval& domain, double fraction);

}  // namespace polytrig::remez
