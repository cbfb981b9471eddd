// One step of the differential correction algorithm of Cheney and Loeb: a linear program.
//
// Let e and q be the error and the denominator now, and e' and q' those after the step. For a
// target T, the program minimises the largest (|e'| - T) * q' / q at the given points, which is
// linear in the coefficients. If that is negative, q' keeps its sign and |e'| < T at all of them.
// If it is not, no rational function without a pole has an error below T. That holds for any
// powers, and whether the problem is degenerate or not.
#pragma once

#include <vector>

#include "remez/exchange/objective.hpp"

namespace polytrig::remez {

struct Correction {
  bool target_is_lower_bound = false;
  std::vector<Sample> basis;  ///< The points that decide the program's solution.
  Coefficients step;
  Real shrinkage;  ///< How much the step changes the fixed terms, before they are scaled back.

  /// The coefficients after this share of the step.
  [[nodiscard]] Coefficients applied(Coefficients coefficients, double share) const;
};

/// Changes only the coefficients whose indices are `free`. It is quickest if the points start with
/// an earlier basis.
Correction correct(const Objective& objective, const Coefficients& coefficients,
                   const std::vector<int>& free, const std::vector<Sample>& points,
                   const Real& target);

}  // namespace polytrig::remez
