// Shows that a rational function has no pole, and fits a grid to the poles that lie nearby.
#pragma once

#include <optional>

#include "remez/exchange/adaptive_grid.hpp"

namespace polytrig::remez {

/// Halves the grid's cells until each is proved to be further from every root of the denominator
/// than it is wide. Then the grid resolves the rational function, which has no pole in the domain.
/// Failing that, returns a cell in which the denominator changes sign or cannot be told from 0.
std::optional<Interval> resolve_denominator(Objective& objective, Grid& grid,
                                            const Coefficients& coefficients);

}  // namespace polytrig::remez
