// What a method finds at one working precision.
#pragma once

#include <vector>

#include "remez/exchange/peaks.hpp"

namespace polytrig::remez {

enum class Outcome {
  converged,
  below_noise,  ///< Rounding noise hides the error. For an exact fit it does at any precision.
  stalled,      ///< The bounds did not meet.
};

struct Solution {
  Outcome outcome = Outcome::stalled;
  Coefficients coefficients;
  Real lower, upper;  ///< Bounds on the least error; `upper` is the error of `coefficients`.
  Real noise;         ///< What rounding may add to any value of the error.
  std::vector<Peak> peaks;
  int iterations = 0;
};

/// For each free power, log2 of the largest slope of the error with respect to its coefficient.
std::vector<double> log2_term_sizes(const Objective& objective, const Grid& grid,
                                    const Coefficients& coefficients);

Real largest_goal(const Grid& grid);

/// Sets the solution's noise, and says whether it hides relative changes of `tolerance` in the
/// error.
bool is_below_noise(const Objective& objective, const Grid& grid, Solution& solution,
                    double tolerance);

}  // namespace polytrig::remez
