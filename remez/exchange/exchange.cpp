// The reference is a set of points, one more than there are coefficients. One linear solve makes
// the error equal in size and alternating in sign on it; that size is the level. Remez's exchange
// then replaces the whole reference by the peaks of the new error, and repeats. That needs the Haar
// condition and enough alternating peaks. Without them the simplex method takes over, and swaps the
// peaks in one at a time.
#include "remez/exchange/exchange.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "remez/exchange/first_reference.hpp"
#include "remez/exchange/simplex.hpp"

namespace polytrig::remez {
namespace {

/// Passes over the known peaks before new ones are looked for.
constexpr int kMaxSweeps = 12;

/// Remez's exchange takes about 5 iterations. After this many it is cycling.
constexpr int kMaxRemezIterations = 30;

/// Peaks are first found to this relative accuracy, and to full accuracy once they would need
/// better than the second.
constexpr double kRoughAccuracy = 1e-4, kFineAccuracy = 1e-9;

/// A point at which the error is to be side * level.
struct ReferencePoint {
  Sample sample;
  int side;
};

Vector<Real> signed_terms(const Objective& objective, const ReferencePoint& point) {
  const std::vector<Real> terms = objective.slopes({}, point.sample);
  Vector<Real> row(objective.size());
  for (int k = 0; k < objective.size(); ++k) row[k] = point.side > 0 ? terms[k] : -terms[k];
  return row;
}

class Exchange {
 public:
  Exchange(Objective& objective, Grid& grid, double tolerance)
      : objective_(objective), grid_(grid), tolerance_(tolerance) {}

  Solution run(int max_iterations) {
    start();
    double gap = 1;
    while (best_.iterations < max_iterations) {
      ++best_.iterations;
      if (!std::ranges::all_of(best_.coefficients, is_finite)) break;
      resolve_reference();
      if (is_below_noise(objective_, grid_, best_, tolerance_)) return finish(Outcome::below_noise);

      // Convergence is quadratic, so early peaks need not be exact; the last ones must be.
      double accuracy = std::min(kRoughAccuracy, std::pow(gap, 4));
      if (accuracy < std::max(tolerance_, kFineAccuracy)) accuracy = kFullAccuracy;
      gap = measure(accuracy);
      if (gap <= tolerance_ && accuracy > kFullAccuracy) gap = measure(kFullAccuracy);
      if (gap <= tolerance_) return finish(Outcome::converged);
      if (!exchange_all() && !exchange_singly()) break;
    }
    return finish(Outcome::stalled);
  }

 private:
  Solution finish(Outcome outcome) {
    best_.outcome = outcome;
    return std::move(best_);
  }

  void start() {
    for (Sample& sample : first_reference(objective_, grid_)) {
      const int side = (reference_.size() % 2 == 0) == (sample.factor >= 0) ? 1 : -1;
      reference_.push_back({std::move(sample), side});
    }
    level_reference();
  }

  [[nodiscard]] std::pair<Matrix<Real>, Vector<Real>> constraints() const {
    Matrix<Real> rows(objective_.size() + 1, objective_.size());
    Vector<Real> goals(rows.rows());
    for (int i = 0; i < rows.rows(); ++i) {
      rows.row(i) = signed_terms(objective_, reference_[i]).transpose();
      goals[i] = reference_[i].side * reference_[i].sample.goal;
    }
    return {std::move(rows), std::move(goals)};
  }

  /// Solves for equal errors on an alternating reference. By de la Vallée Poussin's theorem their
  /// size is a lower bound.
  void level_reference() {
    const int count = objective_.size();
    auto [system, goals] = constraints();
    system.conservativeResize(Eigen::NoChange, count + 1);
    system.col(count).setConstant(-1);
    const Vector<Real> solution = system.partialPivLu().solve(goals);
    best_.coefficients.assign(solution.begin(), solution.end() - 1);
    best_.lower = abs(solution[count]);
    if (solution[count] >= 0) return;
    for (ReferencePoint& point : reference_) point.side = -point.side;
  }

  /// Returns the relative gap between the bounds.
  double measure(double accuracy) {
    best_.peaks = find_peaks(objective_, grid_, best_.coefficients, accuracy);
    best_.upper = largest_error(best_.peaks);
    if (objective_.size() == 0) best_.lower = best_.upper;
    return std::abs(double{(best_.upper - best_.lower) / best_.upper});
  }

  void resolve_reference() {
    // Without the Haar condition, reference points can merge, with no ripple between them.
    if (simplex_ && !objective_.is_haar()) return;
    std::vector<Real> points;
    for (const ReferencePoint& point : reference_) points.push_back(point.sample.x);
    resolve_ripples(objective_, grid_, std::move(points));
  }

  bool exchange_all() {
    if (simplex_ || !objective_.is_haar()) return false;
    const std::size_t count = reference_.size();
    std::vector<Peak> peaks = alternating_peaks(best_.peaks);
    if (peaks.size() < count) return false;
    thin_out(peaks, count);
    if (largest_error(peaks) < best_.upper) return false;
    if (best_.iterations > kMaxRemezIterations) return false;
    for (std::size_t i = 0; i < count; ++i) reference_[i] = {peaks[i].sample, sign(peaks[i].error)};
    level_reference();
    return true;
  }

  bool exchange_singly() {
    if (!simplex_) {
      const auto [rows, goals] = constraints();
      simplex_.emplace(rows, goals, power_of_two(-0.5 * Precision::bits()));
    }
    for (const Peak& peak : best_.peaks) candidates_.push_back(peak.sample);
    bool swapped = false;
    for (int sweep = 0; sweep < kMaxSweeps && sweep_candidates(); ++sweep) swapped = true;
    const std::ptrdiff_t kept = 4 * std::max(best_.peaks.size(), reference_.size());
    if (std::ssize(candidates_) > kept)
      candidates_.erase(candidates_.begin(), candidates_.end() - kept);
    // A weight that the perturbations have left slightly negative weakens the proof by this much.
    best_.lower = simplex_->level() / simplex_->weights().cwiseAbs().sum();
    return swapped;
  }

  /// Swaps in the candidates that exceed the level, the worst first, as long as they still do.
  bool sweep_candidates() {
    const auto error_at = [&](const Sample& sample) {
      return objective_.error(best_.coefficients, sample);
    };
    const auto exceeds = [&](const Real& error) {
      return abs(error) - simplex_->level() > simplex_->level() * (tolerance_ / 4);
    };
    std::vector<Peak> violations;
    for (const Sample& sample : candidates_) {
      if (Real error = error_at(sample); exceeds(error)) violations.push_back({sample, abs(error)});
    }
    std::ranges::stable_sort(violations, std::greater(), &Peak::error);
    bool swapped = false;
    for (const Peak& violation : violations) {
      const Real error = error_at(violation.sample);
      if (exceeds(error)) swapped |= swap_in({violation.sample, sign(error)});
    }
    return swapped;
  }

  bool swap_in(const ReferencePoint& point) {
    const Eigen::Index place =
        simplex_->enter(signed_terms(objective_, point), point.side * point.sample.goal);
    if (place < 0) return false;
    reference_[place] = point;
    for (int k = 0; k < objective_.size(); ++k) best_.coefficients[k] = simplex_->coefficients()[k];
    return true;
  }

  Objective& objective_;
  Grid& grid_;
  double tolerance_;
  Solution best_;
  std::vector<ReferencePoint> reference_;
  std::optional<Simplex<Real>> simplex_;
  std::vector<Sample> candidates_;  ///< The peaks of the last few iterations.
};

}  // namespace

Solution exchange(Objective& objective, Grid& grid, double tolerance, int max_iterations) {
  return Exchange(objective, grid, tolerance).run(max_iterations);
}

}  // namespace polytrig::remez
