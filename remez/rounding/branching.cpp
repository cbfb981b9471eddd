// The coordinates are rounded from the last, whose steps are the longest, to the first. After each,
// a linear program refits the others and bounds what can still be reached.
#include "remez/rounding/branching.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

#include "remez/exchange/simplex.hpp"

namespace polytrig::remez {
namespace {

/// The artificial limits on y with which each linear program starts, in units of the excess.
constexpr double kFarAway = 1e4;
constexpr double kNegligibleShare = 1e-10;
constexpr double kNegligibleExcess = 1e-5;
constexpr int kSwapsPerUnknown = 12;

/// A node of the search tree, in which the coordinates from index `free` on are fixed. Its next
/// sibling adds `onward` to the first of those, and is queued only if this branch is promising.
struct Branch {
  double bound;
  Eigen::Index free;
  Vector<double> steps;
  int onward;

  bool operator<(const Branch& other) const { return bound > other.bound; }
};

struct Relaxation {
  double excess;
  Vector<double> shift;  ///< What to add to the free part of y.
};

/// A linear program's solution tends to lie on the walls of the box, so rounding it can leave the
/// box. Column k holds the margin that rounding the first k coordinates needs. Coordinates with
/// long steps get no margin, since branching handles those.
Matrix<double> box_margins(const IntegerProgram& program) {
  constexpr double kFineStep = 0.25, kLargestShare = 0.25;
  const Eigen::Index size = program.triangle.cols();
  Matrix<double> margins = Matrix<double>::Zero(size, size + 1);
  for (Eigen::Index k = 0; k < size; ++k) {
    const double step = program.triangle(k, k) < kFineStep ? program.triangle(k, k) : 0;
    margins.col(k + 1) = margins.col(k) + program.box_rows.col(k).cwiseAbs() * step / 2;
  }
  for (Eigen::Index i = 0; i < size; ++i) {
    const double room = (program.box_hi[i] - program.box_lo[i]) * kLargestShare;
    if (margins(i, size) > room) margins.row(i) *= room / margins(i, size);
  }
  return margins;
}

class Search {
 public:
  Search(const IntegerProgram& program, double excess_to_beat)
      : program_(program),
        box_norms_(program.box_rows.rowwise().norm()),
        margins_(box_margins(program)),
        best_{{}, excess_to_beat} {}

  std::optional<LatticePoint> run(int max_nodes) {
    const Eigen::Index size = program_.triangle.cols();
    open_.push({0, size, Vector<double>::Zero(size), 0});
    while (!open_.empty() && nodes_ < max_nodes && is_promising(open_.top().bound)) {
      Branch branch = open_.top();
      open_.pop();
      dive(std::move(branch));
    }
    return best_.steps.size() > 0 ? std::optional(best_) : std::nullopt;
  }

 private:
  [[nodiscard]] bool is_promising(double bound) const {
    return bound < best_.excess * (1 - kWorthwhileGain) && best_.excess > kNegligibleExcess;
  }

  void dive(Branch branch) {
    while (true) {
      ++nodes_;
      const std::optional<Relaxation> relaxed = relax(branch);
      if (!relaxed) return;
      branch.bound = relaxed->excess;
      if (branch.onward != 0) leave_open(branch, branch.onward);
      try_rounding(branch, relaxed->shift);
      if (branch.free == 0 || !is_promising(branch.bound)) return;

      const Eigen::Index k = --branch.free;
      const double ideal = relaxed->shift[k] / program_.triangle(k, k);
      branch.steps[k] = std::round(ideal);
      branch.onward = ideal < branch.steps[k] ? 1 : -1;
      leave_open(branch, -branch.onward);
    }
  }

  void leave_open(Branch sibling, int direction) {
    sibling.steps[sibling.free] += direction;
    sibling.onward = direction;
    // Between neighbours on a fine axis there is little to choose, so coarse axes come first.
    const double step = std::abs(program_.triangle(sibling.free, sibling.free));
    if (step < best_.excess * kWorthwhileGain) sibling.bound = (sibling.bound + best_.excess) / 2;
    open_.push(std::move(sibling));
  }

  /// Rounds all free coordinates at once, each compensating for the earlier roundings in the
  /// least-squares sense.
  void try_rounding(const Branch& branch, Vector<double> shift) {
    Vector<double> steps = branch.steps;
    for (Eigen::Index k = branch.free - 1; k >= 0; --k) {
      steps[k] = std::round(shift[k] / program_.triangle(k, k));
      shift.head(k) -= steps[k] * program_.triangle.col(k).head(k);
    }
    const Vector<double> y = program_.triangle * steps;
    const double excess =
        (program_.rows * y + program_.residuals).cwiseAbs().maxCoeff() - program_.floor;
    if (excess < best_.excess && worst_in_box(program_.box_rows * y, 0).violation <= 0)
      best_ = {steps, excess};
  }

  struct Violation {
    Eigen::Index row = 0;
    double violation = 0;
  };

  [[nodiscard]] Violation worst_in_box(const Vector<double>& values, Eigen::Index margin) const {
    const Vector<double> outside =
        (values - program_.box_hi).cwiseMax(program_.box_lo - values) + margins_.col(margin);
    Violation worst;
    worst.violation = outside.cwiseQuotient(box_norms_).maxCoeff(&worst.row) - kNegligibleShare;
    return worst;
  }

  /// The least excess with real free coordinates, unless it is not promising. The shift keeps the
  /// margins if it can.
  [[nodiscard]] std::optional<Relaxation> relax(const Branch& branch) const {
    const Eigen::Index free = branch.free;
    Matrix<double> corner = Matrix<double>::Identity(free + 1, free);
    corner.row(free).setConstant(-1);
    Simplex<double> simplex(corner, Vector<double>::Constant(free + 1, kFarAway), kNegligibleShare);
    if (!solve(simplex, branch, 0)) return std::nullopt;
    Relaxation relaxed{simplex.level(), simplex.coefficients()};
    if (solve(simplex, branch, free)) relaxed.shift = simplex.coefficients();
    return relaxed;
  }

  /// Exchanges until all constraints hold, with this column of the margins. Returns false if they
  /// cannot, or if the branch cannot beat the best point.
  bool solve(Simplex<double>& simplex, const Branch& branch, Eigen::Index margin) const {
    const Vector<double> y = program_.triangle * branch.steps;
    const Vector<double> residuals = program_.rows * y + program_.residuals;
    const Vector<double> box_values = program_.box_rows * y;
    const auto rows = program_.rows.leftCols(branch.free);
    const auto box_rows = program_.box_rows.leftCols(branch.free);
    for (int swaps = 0; is_promising(simplex.level()); ++swaps) {
      const Vector<double> errors = rows * simplex.coefficients() + residuals;
      const Vector<double> values = box_rows * simplex.coefficients() + box_values;
      Eigen::Index i = 0;
      const double violation = errors.cwiseAbs().maxCoeff(&i) - program_.floor - simplex.level();
      const auto [j, box_violation] = worst_in_box(values, margin);
      if (violation <= kNegligibleExcess && box_violation <= 0) return true;
      if (swaps > kSwapsPerUnknown * (branch.free + 1)) return true;

      if (violation > kNegligibleExcess && violation > box_violation) {
        const double side = std::copysign(1.0, errors[i]);
        if (simplex.enter(side * rows.row(i), program_.floor - side * residuals[i]) < 0) break;
      } else {
        const double side = 2 * values[j] > program_.box_lo[j] + program_.box_hi[j] ? 1 : -1;
        const double wall = side > 0 ? program_.box_hi[j] : program_.box_lo[j];
        const double room = side * (wall - box_values[j]) - margins_(j, margin);
        if (simplex.enter(side / box_norms_[j] * box_rows.row(j), room / box_norms_[j], true) < 0)
          break;
      }
    }
    return false;
  }

  const IntegerProgram& program_;
  Vector<double> box_norms_;
  Matrix<double> margins_;
  LatticePoint best_;
  std::priority_queue<Branch> open_;
  int nodes_ = 0;
};

}  // namespace

std::optional<LatticePoint> branch_and_bound(const IntegerProgram& program, double excess_to_beat,
                                             int max_nodes) {
  return Search(program, excess_to_beat).run(max_nodes);
}

}  // namespace polytrig::remez
