// Scaling the numerator and the denominator together changes nothing, so the program fixes the mean
// of q' / q at 1. Unlike a limit on the coefficients, that suits a denominator which varies by many
// orders of magnitude, and it lets the denominator's fixed terms change their sign.
#include "remez/exchange/correction.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "remez/exchange/simplex.hpp"

namespace polytrig::remez {
namespace {

constexpr int kMaxPricingSweeps = 100;

/// The share by which a step may fall short of the best. It shrinks with the gain, which keeps
/// convergence quadratic.
constexpr double kLeastShortfall = 1e-6, kMostShortfall = 1.0 / 64;

class CorrectionProgram {
 public:
  CorrectionProgram(const Objective& objective, const Coefficients& coefficients,
                    const std::vector<int>& free, const std::vector<Sample>& points,
                    const Real& target)
      : size_(std::ssize(free)),
        errors_(std::ssize(points)),
        slopes_(size_, std::ssize(points)),
        growths_(size_, std::ssize(points)),
        units_(size_),
        basis_rows_(size_ + 1, size_),
        basis_targets_(size_ + 1) {
    for (Eigen::Index i = 0; i < errors_.size(); ++i) {
      errors_[i] = objective.error(coefficients, points[i]) / target;
      const std::vector<Real> slopes = objective.slopes(coefficients, points[i]);
      const std::vector<Real> growths = objective.denominator_slopes(coefficients, points[i].x);
      for (Eigen::Index k = 0; k < size_; ++k) {
        slopes_(k, i) = slopes[free[k]] / target;
        growths_(k, i) = growths[free[k]];
      }
    }
    for (Eigen::Index k = 0; k < size_; ++k) {
      const Real largest =
          std::max(slopes_.row(k).cwiseAbs().maxCoeff(), growths_.row(k).cwiseAbs().maxCoeff());
      units_[k] = largest == 0 ? Real(1) : 1 / largest;
      slopes_.row(k) *= units_[k];
      growths_.row(k) *= units_[k];
    }
    mean_growth_ = growths_.rowwise().sum() / Real(errors_.size());
    growths_.colwise() -= mean_growth_;
  }

  /// Starts from artificial limits on the step, so far away that the true constraints replace them.
  void solve() {
    const int half_bits = Precision::bits() / 2;
    Matrix<Real> corner = Matrix<Real>::Identity(size_ + 1, size_);
    corner.row(size_).setConstant(-1);
    simplex_.emplace(corner, Vector<Real>::Constant(size_ + 1, power_of_two(half_bits - kLostBits)),
                     power_of_two(-half_bits));
    basis_.assign(size_ + 1, -1);
    for (Eigen::Index i = 0; i < std::min(size_ + 1, errors_.size()); ++i) enter_if_violated(i, 0);
    for (int sweep = 0; sweep < kMaxPricingSweeps; ++sweep) {
      const double gain = std::abs(double{simplex_->level()});
      if (!sweep_points(std::min(gain, 1.0) * std::clamp(gain, kLeastShortfall, kMostShortfall)))
        break;
    }
  }

  /// The basis is solved afresh, without the pivots' rounding errors and the perturbations. Those
  /// may have left some weights negative, and each of these weakens the proof.
  [[nodiscard]] bool proves_lower_bound() const {
    if (!(simplex_->level() > 0) || std::ranges::count(basis_, -1) != 0) return false;
    const Real noise = power_of_two(-Precision::bits() / 2.0);
    const Simplex<Real> fresh(basis_rows_, basis_targets_, noise);
    const Real largest_slack = 2 * errors_.size();
    return fresh.level() > noise + largest_slack * (fresh.weights().cwiseAbs().sum() - 1);
  }
  [[nodiscard]] const std::vector<Eigen::Index>& basis() const { return basis_; }
  [[nodiscard]] Real step(Eigen::Index k) const { return simplex_->coefficients()[k] * units_[k]; }
  [[nodiscard]] Real shrinkage() const { return mean_growth_.dot(simplex_->coefficients()); }

 private:
  struct Violation {
    Real amount;
    int side;
    Eigen::Index point;
  };

  [[nodiscard]] Violation violation_at(Eigen::Index i) const {
    const Real ratio = 1 + growths_.col(i).dot(simplex_->coefficients());
    const Real product = errors_[i] * ratio + slopes_.col(i).dot(simplex_->coefficients());
    return {abs(product) - ratio - simplex_->level(), product < 0 ? -1 : 1, i};
  }

  bool enter_if_violated(Eigen::Index i, double threshold) {
    const Violation violation = violation_at(i);
    if (!(violation.amount > threshold)) return false;
    const Real side = violation.side, room = 1 - side * errors_[i];
    const Vector<Real> row = side * slopes_.col(i) - room * growths_.col(i);
    const Eigen::Index place = simplex_->enter(row, room);
    if (place < 0) return false;
    basis_[place] = i;
    basis_rows_.row(place) = row.transpose();
    basis_targets_[place] = room;
    return true;
  }

  /// Swaps in the violated points, the worst first, as long as they still are.
  bool sweep_points(double threshold) {
    std::vector<Violation> violations;
    for (Eigen::Index i = 0; i < errors_.size(); ++i) {
      if (Violation each = violation_at(i); each.amount > threshold) violations.push_back(each);
    }
    std::ranges::stable_sort(violations, std::greater(), &Violation::amount);
    bool swapped = false;
    for (const Violation& each : violations) swapped |= enter_if_violated(each.point, threshold);
    return swapped;
  }

  Eigen::Index size_;
  Vector<Real> errors_;   ///< In units of the target.
  Matrix<Real> slopes_;   ///< Of those errors, with a column for each point.
  Matrix<Real> growths_;  ///< The slopes of q' / q.
  Vector<Real> units_;    ///< The change in each coefficient that counts as 1.
  Vector<Real> mean_growth_;
  std::optional<Simplex<Real>> simplex_;
  std::vector<Eigen::Index> basis_;  ///< Points, or -1 for an artificial limit.
  Matrix<Real> basis_rows_;
  Vector<Real> basis_targets_;
};

}  // namespace

Coefficients Correction::applied(Coefficients coefficients, double share) const {
  const Real scale = share / (1 - share * shrinkage);
  for (std::size_t k = 0; k < step.size(); ++k) coefficients[k] = coefficients[k] + scale * step[k];
  return coefficients;
}

Correction correct(const Objective& objective, const Coefficients& coefficients,
                   const std::vector<int>& free, const std::vector<Sample>& points,
                   const Real& target) {
  // The artificial limits use up half of the bits.
  const Precision precision(2 * Precision::bits());
  CorrectionProgram program(objective, coefficients, free, points, target);
  program.solve();
  Correction result{
      program.proves_lower_bound(), {}, Coefficients(coefficients.size()), program.shrinkage()};
  for (std::size_t k = 0; k < free.size(); ++k) {
    result.step[free[k]] = program.step(static_cast<Eigen::Index>(k));
  }
  for (const Eigen::Index point : program.basis()) {
    if (point >= 0) result.basis.push_back(points[point]);
  }
  return result;
}

}  // namespace polytrig::remez
