// The caller's arrays, copied into the form that the tiles read. Rows of zeros pad each copy to a
// whole number of tiles.
#pragma once

#include <vector>

#include "fourier_sum/backend.hpp"

namespace polytrig::fourier_sum::cpu {

struct Points {
  long long rows = 0;
  std::vector<double> values;  ///< As [row][term].
  std::vector<Spread> spreads;
};

struct Coordinates {
  Points x, k;
  bool fits_floats = false;  ///< Every value is exactly a float.
};

/// Scales each term of x by a power of two, and that of k by its inverse, so that the two are of
/// like size. No product changes, and floats then hold both whatever the caller's units. Throws
/// InputError for a value that is not finite, or phases past the limit.
Coordinates copy_coordinates(const Matrix& x, const Matrix& k, bool in_radians);

long long padded_rows(long long rows);

/// Writes the weights as [row][column], with two Reals for a complex one. Each column is scaled by
/// a power of two, so that floats hold it whatever its size. `unscales` gets the inverse factors.
template <class Real>
void copy_weights(const Matrix& weights, Real* copy, double* unscales);

}  // namespace polytrig::fourier_sum::cpu
