// Lattice reduction after Lenstra, Lenstra and Lovász.
#pragma once

#include "remez/exchange/matrix.hpp"

namespace polytrig::remez {

/// For a basis B, the columns of B * factor^-1 * rotation are orthonormal. In that frame the
/// reduced basis, B * combinations, is `triangle`.
struct ReducedLattice {
  Matrix<Real> factor;        ///< Upper triangular.
  Matrix<Real> combinations;  ///< Whole numbers.
  Matrix<double> rotation;
  Matrix<double> triangle;  ///< Upper triangular.
  Vector<Real> nearby;      ///< Whole numbers: a lattice point near the goal, in terms of B.

  /// A linear function of the coordinates in B, as a function of those in the orthonormal frame.
  [[nodiscard]] Vector<double> in_frame(const Vector<Real>& slopes) const;
};

/// Reduces the basis B whose Gram matrix is given; `goal` is in terms of B. The working precision
/// must cover the matrix's condition number.
ReducedLattice reduce_lattice(const Matrix<Real>& gram, const Vector<Real>& goal);

}  // namespace polytrig::remez
