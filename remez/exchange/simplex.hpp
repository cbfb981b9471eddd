// The dual simplex method for: minimise t subject to a_i . c - b_i <= t for all i.
//
// A basis is n + 1 constraints that hold with equality and whose rows a_i have 0 in their convex
// hull. The weights of that combination prove that no c does better on these constraints, with or
// without the Haar condition. Swapping a violated constraint in keeps the proof and raises t.
#pragma once

#include <cmath>
#include <vector>

#include "remez/exchange/matrix.hpp"

namespace polytrig::remez {

template <class Scalar>
class Simplex {
 public:
  /// `rows` is n + 1 by n. `negligible` lies well between the rounding error and 1.
  Simplex(const Matrix<Scalar>& rows, const Vector<Scalar>& targets, const Scalar& negligible)
      : size_(rows.cols()), negligible_(negligible), weights_(size_ + 1) {
    Matrix<Scalar> system(size_ + 1, size_ + 1);
    system.leftCols(size_) = rows;
    system.col(size_).setConstant(-1);
    inverse_ = system.partialPivLu().inverse();
    solution_ = inverse_.lazyProduct(targets);
    // Small unequal perturbations break the ties of a degenerate problem, on which the exchange
    // could cycle.
    for (Eigen::Index i = 0; i <= size_; ++i) {
      weights_[i] = negligible * Scalar(std::sqrt(2.0 + i)) - inverse_(size_, i);
    }
  }

  /// Makes row . c - target <= t part of the basis, or <= 0 if it is `hard`. Returns the place it
  /// takes, or -1 if the constraints contradict each other.
  Eigen::Index enter(const Vector<Scalar>& row, const Scalar& target, bool hard = false) {
    Vector<Scalar> shares(size_ + 1);  // The new constraint as a combination of the basis.
    Eigen::Index leaving = -1;
    for (Eigen::Index i = 0; i <= size_; ++i) {
      shares[i] = inverse_.col(i).head(size_).dot(row);
      if (!hard) shares[i] -= inverse_(size_, i);
      if (!(shares[i] > negligible_)) continue;
      if (leaving < 0 || weights_[i] * shares[leaving] < weights_[leaving] * shares[i]) leaving = i;
    }
    if (leaving < 0) return leaving;

    const Scalar violation = row.dot(coefficients()) - target - (hard ? Scalar(0) : level());
    weights_[leaving] /= shares[leaving];
    inverse_.col(leaving) /= shares[leaving];
    for (Eigen::Index i = 0; i <= size_; ++i) {
      if (i == leaving) continue;
      weights_[i] -= shares[i] * weights_[leaving];
      inverse_.col(i) -= shares[i] * inverse_.col(leaving);
    }
    solution_ -= violation * inverse_.col(leaving);
    return leaving;
  }

  [[nodiscard]] auto coefficients() const { return solution_.head(size_); }
  [[nodiscard]] const Scalar& level() const { return solution_[size_]; }

  /// The weights of the proof, without the perturbations. They sum to 1.
  [[nodiscard]] Vector<Scalar> weights() const { return -inverse_.row(size_).transpose(); }

 private:
  Eigen::Index size_;
  Scalar negligible_;
  Vector<Scalar> weights_;
  Matrix<Scalar> inverse_;
  Vector<Scalar> solution_;  ///< c, then t.
};

}  // namespace polytrig::remez
