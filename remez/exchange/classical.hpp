// The textbook methods, to compare the minimax polynomial against.
#pragma once

#include <optional>

#include "remez/exchange/solution.hpp"

namespace polytrig::remez {

/// Chebyshev interpolation or the Taylor polynomial of a checked problem, with its error measured.
Solution solve_classically(const FitProblem& problem, Objective& objective, const Grid& grid);

/// The method's remainder term, with the largest derivative that sampling finds. There is none for
/// a weighted error, an incomplete basis, or an expression with a singular point in the range.
std::optional<Real> a_priori_bound(const FitProblem& problem, Objective& objective,
                                   const Grid& grid);

}  // namespace polytrig::remez
