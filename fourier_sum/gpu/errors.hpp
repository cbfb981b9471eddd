// The RMS error that a method is expected to have, by the measure of the tolerance. Independent
// errors add as squares. Each figure allows for the least favourable ordinary input: one sample
// that outweighs all others, weights that are all equal, or phases that all have one sign.
#pragma once

#include <vector>

#include "fourier_sum/backend.hpp"
#include "fourier_sum/method.hpp"

namespace polytrig::fourier_sum {

/// Adding n like terms in a float loses about n times this, as they all round the same way.
constexpr double kFloatAddingError = 0x1p-26;

/// A total with more parts than this is a double.
constexpr int kMostFloatTotalParts = 64;
/// What a float total loses. Few of its parts round the same way.
constexpr double kFloatTotalError = kMostFloatTotalParts * kFloatAddingError / 2;

/// What a worker loses while it adds up this many samples, if all their terms point one way.
double running_sum_error(const Method& method, int samples);

/// How large the terms of the dot products are, in turns.
struct TermSizes {
  double sum = 0;           ///< Over the axes, for a typical voxel.
  double root_squares = 0;  ///< The root of the sum of their squares.
  double largest = 0;       ///< Of any axis, for any voxel and sample.
};

struct PhaseTerms {
  TermSizes outermost, typical;  ///< For such samples.
};

/// `x` is for the points that the results belong to, and `k` for those that are summed over.
PhaseTerms phase_terms(const std::vector<Spread>& x, const std::vector<Spread>& k, bool in_radians);

struct ErrorParts {
  double path = 0;  ///< With the rounding of the weights.
  double phases = 0;
  double sums = 0;  ///< With the rounding of the result.

  [[nodiscard]] double total() const;
};

/// Of a completed method, for the worse of two inputs: one outermost sample that outweighs the
/// others, and equal weights that meet in a peak.
ErrorParts expected_error(const Method& method, const PhaseTerms& terms);

/// The largest running_sum_error() with which a completed method would keep an error budget.
double adding_allowance(const Method& method, const PhaseTerms& terms, double budget);

}  // namespace polytrig::fourier_sum
