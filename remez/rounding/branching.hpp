// Branch and bound for the lattice point that keeps the largest of many residuals smallest.
#pragma once

#include <optional>

#include "remez/exchange/matrix.hpp"

namespace polytrig::remez {

/// With y = triangle * z for whole numbers z: minimise the excess max |rows * y + residuals| -
/// floor subject to box_lo <= box_rows * y <= box_hi. The columns of `rows` are about orthonormal.
struct IntegerProgram {
  Matrix<double> triangle;  ///< Upper triangular and reduced.
  Matrix<double> rows;
  Vector<double> residuals;
  double floor = 0;
  Matrix<double> box_rows;
  Vector<double> box_lo, box_hi;
};

struct LatticePoint {
  Vector<double> steps;  ///< z.
  double excess = 0;
};

/// The excess must shrink by this share to count as better.
constexpr double kWorthwhileGain = 0.01;

/// The best point with less than `excess_to_beat` that `max_nodes` linear programs find.
std::optional<LatticePoint> branch_and_bound(const IntegerProgram& program, double excess_to_beat,
                                             int max_nodes);

}  // namespace polytrig::remez
