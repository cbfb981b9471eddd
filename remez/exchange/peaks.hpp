// The local extrema of a polynomial's error.
#pragma once

#include <vector>

#include "remez/exchange/adaptive_grid.hpp"

namespace polytrig::remez {

struct Peak {
  Sample sample;
  Real error;
};

/// The best relative accuracy of a peak's height, since the search for it runs in doubles.
constexpr double kFullAccuracy = 1e-15;

/// The local maxima of |error| in ascending order, with their heights to a relative `accuracy`.
/// A low one that follows a peak of the same sign cannot matter, and stays at its grid point.
std::vector<Peak> find_peaks(Objective& objective, const Grid& grid,
                             const Coefficients& coefficients, double accuracy = kFullAccuracy);

Real largest_error(const std::vector<Peak>& peaks);

/// The highest peak of each run of one sign. The sign is that of error / factor, which is what
/// alternates if the weight changes sign.
std::vector<Peak> alternating_peaks(const std::vector<Peak>& peaks);

/// Drops the lowest of alternating peaks until `count` are left that still alternate.
void thin_out(std::vector<Peak>& peaks, std::size_t count);

/// The largest |error| at the grid's own points.
Real sampled_error(const Objective& objective, const Grid& grid, const Coefficients& coefficients);

}  // namespace polytrig::remez
