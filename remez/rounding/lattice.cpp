// The swaps, of which there can be millions, run in doubles. Each pass resolves as many bits as
// doubles allow; its whole-number transformation is then applied to the precise Gram matrix.
#include "remez/rounding/lattice.hpp"

#include <Eigen/Jacobi>
#include <algorithm>
#include <cmath>
#include <utility>

namespace polytrig::remez {
namespace {

/// Lovász's constant. A first sweep with a lax one does most of the work in far fewer swaps.
constexpr std::array kSwapThresholds = {0.4, 0.95};

constexpr int kBitsPerPass = 36;
constexpr int kMaxPasses = 8;
constexpr int kMaxSwapsPerSweep = 500'000;
constexpr double kLargestExactMultiple = 0x1p51;

/// Longer steps than this are never taken, and their squares must stay finite in a double.
constexpr double kLongestStep = 1e100;

/// Upper triangular, from the upper triangle of `gram`.
Matrix<Real> cholesky_factor(const Matrix<Real>& gram) {
  Matrix<Real> factor(gram.rows(), gram.cols());
  for (Eigen::Index j = 0; j < gram.cols(); ++j) {
    for (Eigen::Index i = 0; i <= j; ++i) {
      Real rest = gram(i, j);
      for (Eigen::Index k = 0; k < i; ++k) rest -= factor(k, i) * factor(k, j);
      factor(i, j) = i < j ? rest / factor(i, i) : sqrt(rest);
    }
  }
  return factor;
}

/// factor^-T * values.
Vector<Real> solve_transposed(const Matrix<Real>& factor, Vector<Real> values) {
  for (Eigen::Index j = 0; j < values.size(); ++j) {
    for (Eigen::Index i = 0; i < j; ++i) values[j] -= factor(i, j) * values[i];
    values[j] /= factor(j, j);
  }
  return values;
}

Matrix<double> in_doubles(const Matrix<Real>& matrix) {
  return matrix.unaryExpr(
      [](const Real& x) { return std::clamp(double{x}, -kLongestStep, kLongestStep); });
}

struct ReductionPass {
  Matrix<double> triangle, combinations;

  void shorten(Eigen::Index column, Eigen::Index by) {
    const double times = std::rint(triangle(by, column) / triangle(by, by));
    if (times == 0) return;
    const auto shortened = combinations.col(column) - times * combinations.col(by);
    if (!(shortened.cwiseAbs().maxCoeff() < kLargestExactMultiple)) return;
    combinations.col(column) = shortened;
    triangle.col(column).head(by + 1) -= times * triangle.col(by).head(by + 1);
  }

  void swap_with_previous(Eigen::Index k) {
    triangle.col(k).swap(triangle.col(k - 1));
    combinations.col(k).swap(combinations.col(k - 1));
    Eigen::JacobiRotation<double> givens;
    givens.makeGivens(triangle(k - 1, k - 1), triangle(k, k - 1));
    triangle.rightCols(triangle.cols() - k + 1).applyOnTheLeft(k - 1, k, givens.adjoint());
    triangle(k, k - 1) = 0;
  }

  void sweep(double threshold) {
    for (Eigen::Index k = 1, swaps = 0; k < triangle.cols();) {
      shorten(k, k - 1);
      const double length = triangle.col(k).segment<2>(k - 1).squaredNorm();
      if (length < threshold * std::pow(triangle(k - 1, k - 1), 2) && ++swaps < kMaxSwapsPerSweep) {
        swap_with_previous(k);
        k = std::max<Eigen::Index>(k - 1, 1);
        continue;
      }
      for (Eigen::Index by = k - 2; by >= 0; --by) shorten(k, by);
      ++k;
    }
  }
};

/// Adding a little to the diagonal regularises the matrix, so that the pass ignores what doubles
/// could not resolve.
Matrix<Real> reduce_once(Matrix<Real> gram) {
  for (Real& square : gram.diagonal()) square += ldexp(square, -2L * kBitsPerPass);
  ReductionPass pass{in_doubles(cholesky_factor(gram)),
                     Matrix<double>::Identity(gram.rows(), gram.cols())};
  for (const double threshold : kSwapThresholds) pass.sweep(threshold);
  return pass.combinations.cast<Real>();
}

/// Whether the reduced vectors are well above the regularisation, so that another pass would find
/// nothing more.
bool is_fully_reduced(const Matrix<Real>& before, const Matrix<Real>& combinations,
                      const Matrix<Real>& factor) {
  for (Eigen::Index j = 0; j < factor.cols(); ++j) {
    for (Eigen::Index i = 0; i < factor.rows(); ++i) {
      const double regularisation =
          log2_abs(combinations(i, j)) + log2_abs(before(i, i)) / 2 - kBitsPerPass;
      if (regularisation + 2 > log2_abs(factor(j, j))) return false;
    }
  }
  return true;
}

/// Babai's nearest plane: whole numbers z for which factor * z is near `position`.
Vector<Real> round_by_planes(const Matrix<Real>& factor, Vector<Real> position) {
  for (Eigen::Index k = position.size() - 1; k >= 0; --k) {
    position[k] = round(position[k] / factor(k, k));
    for (Eigen::Index i = 0; i < k; ++i) position[i] -= position[k] * factor(i, k);
  }
  return position;
}

Matrix<Real> product(const Matrix<Real>& a, const Matrix<Real>& b) { return a.lazyProduct(b); }

}  // namespace

Vector<double> ReducedLattice::in_frame(const Vector<Real>& slopes) const {
  return rotation.transpose() * solve_transposed(factor, slopes).cast<double>();
}

ReducedLattice reduce_lattice(const Matrix<Real>& gram, const Vector<Real>& goal) {
  ReducedLattice lattice{cholesky_factor(gram)};
  Matrix<Real> reduced_gram = gram, basis = lattice.factor, triangle;
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    const Matrix<Real> step = reduce_once(reduced_gram);
    lattice.combinations = pass == 0 ? step : product(lattice.combinations, step);
    basis = product(basis, step);
    const Matrix<Real> before = std::exchange(reduced_gram, product(basis.transpose(), basis));
    triangle = cholesky_factor(reduced_gram);
    if (is_fully_reduced(before, step, triangle)) break;
  }
  Matrix<Real> rotation_transposed(gram.rows(), gram.cols());
  for (Eigen::Index i = 0; i < gram.rows(); ++i) {
    rotation_transposed.col(i) = solve_transposed(triangle, basis.row(i).transpose());
  }
  const Vector<Real> position = product(rotation_transposed, product(lattice.factor, goal));
  lattice.nearby = product(lattice.combinations, round_by_planes(triangle, position));
  lattice.rotation = in_doubles(rotation_transposed).transpose();
  lattice.triangle = in_doubles(triangle);
  return lattice;
}

}  // namespace polytrig::remez
