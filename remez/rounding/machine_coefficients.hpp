// The best coefficients among the numbers of a floating-point format.
#pragma once

#include "remez/exchange/solution.hpp"
#include "remez/expression/float_format.hpp"

namespace polytrig::remez {

struct Measured {
  Coefficients coefficients;
  Real error;
  std::vector<Peak> peaks;
};

/// An error within `noise` counts as 0, and that of a fit with a pole is infinite.
Measured measure(Objective& objective, const Grid& grid, Coefficients coefficients,
                 const Real& noise);

/// Each coefficient rounded to the nearest finite number of the format.
Coefficients rounded(const Coefficients& coefficients, const FloatFormat& format);

/// Searches for coefficients in the format that beat `start`, which is returned if none do. The
/// effort is bounded by a count of operations, so the result does not depend on the machine.
Measured optimise_in_format(Objective& objective, const Grid& grid, const Solution& optimum,
                            const FloatFormat& format, Measured start);

}  // namespace polytrig::remez
