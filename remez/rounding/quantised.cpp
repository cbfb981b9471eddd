#include "remez/rounding/quantised.hpp"

#include <algorithm>
#include <utility>

namespace polytrig::remez {
namespace {

/// A search solves fewer linear programs if they would take more multiplications than this.
constexpr double kSearchBudget = 4e7;

/// Changing the denominator by this share counts as much as one unit of error.
constexpr double kTrustedChange = 0.125;

}  // namespace

QuantisedSpace::QuantisedSpace(const Objective& objective, Setting setting,
                               const std::vector<Sample>& points, Coefficients centre)
    : objective_(objective),
      setting_(std::move(setting)),
      size_(objective.size()),
      centre_(std::move(centre)) {
  const Precision precision(setting_.bits);
  Vector<Real> goal(size_);
  for (int k = 0; k < size_; ++k) goal[k] = ldexp(centre_[k], -setting_.quanta[k]);
  lattice_ = reduce_lattice(gram_matrix(points), goal);
  program_.triangle = lattice_.triangle;
  program_.floor = double{setting_.floor / setting_.unit};
  set_box();
}

/// Entry (i, j) is the mean product of the changes in the error that one step of coefficients i and
/// j make. The diagonal also has a penalty of one unit for crossing the whole box, which keeps the
/// reduced basis inside it.
Matrix<Real> QuantisedSpace::gram_matrix(const std::vector<Sample>& points) const {
  Matrix<Real> gram =
      objective_.is_rational() ? rational_products(points) : polynomial_products(points);
  const Real scale = 1 / (setting_.unit * setting_.unit * points.size());
  for (int j = 0; j < size_; ++j) {
    for (int i = 0; i < size_; ++i) {
      gram(i, j) = ldexp(gram(i, j) * scale, setting_.quanta[i] + setting_.quanta[j]);
    }
    gram(j, j) += power_of_two(-2 * setting_.format.digits) / size_;
  }
  return gram;
}

Matrix<Real> QuantisedSpace::polynomial_products(const std::vector<Sample>& points) const {
  const std::vector<int>& powers = objective_.powers();
  std::vector<Real> moments(2 * (powers.back() - powers.front()) + 1);
  for (const Sample& point : points) {
    Real term = point.factor * point.factor;
    for (Real& moment : moments) {
      moment += term;
      term *= point.x;
    }
  }
  Matrix<Real> products(size_, size_);
  for (int j = 0; j < size_; ++j) {
    for (int i = 0; i < size_; ++i) products(i, j) = moments[powers[i] + powers[j] - 2 * powers[0]];
  }
  return products;
}

Matrix<Real> QuantisedSpace::rational_products(const std::vector<Sample>& points) const {
  Matrix<Real> products(size_, size_);
  const auto add = [&](const std::vector<Real>& slopes, const Real& weight) {
    for (int j = 0; j < size_; ++j) {
      if (slopes[j] == 0) continue;
      const Real weighted = slopes[j] * weight * weight;
      for (int i = 0; i <= j; ++i) products(j, i) = products(i, j) += slopes[i] * weighted;
    }
  };
  for (const Sample& point : points) {
    add(objective_.slopes(centre_, point), 1);
    add(objective_.denominator_slopes(centre_, point.x), setting_.unit / kTrustedChange);
  }
  return products;
}

Coefficients QuantisedSpace::coefficients(const Vector<Real>& significands) const {
  Coefficients result;
  for (int k = 0; k < size_; ++k) result.push_back(ldexp(significands[k], setting_.quanta[k]));
  return result;
}

void QuantisedSpace::set_box() {
  program_.box_rows.resize(size_, size_);
  program_.box_lo.resize(size_);
  program_.box_hi.resize(size_);
  for (int k = 0; k < size_; ++k) {
    program_.box_rows.row(k) = lattice_.in_frame(Vector<Real>::Unit(size_, k));
    // A significand of 2^digits starts the next binade, if there is one.
    const bool last_binade = setting_.quanta[k] == setting_.format.max_quantum;
    const Real limit = power_of_two(setting_.format.digits) + (last_binade ? -0.75 : 0.25);
    program_.box_lo[k] = double{-limit - lattice_.nearby[k]};
    program_.box_hi[k] = double{limit - lattice_.nearby[k]};
  }
}

void QuantisedSpace::add_rows(const std::vector<Sample>& points) {
  const Eigen::Index known = program_.rows.rows();
  program_.rows.conservativeResize(std::ssize(points), size_);
  program_.residuals.conservativeResize(std::ssize(points));
  const Coefficients nearby = coefficients(lattice_.nearby);
  for (Eigen::Index i = known; i < std::ssize(points); ++i) {
    program_.residuals[i] = double{objective_.error(nearby, points[i]) / setting_.unit};
    const std::vector<Real> terms = objective_.slopes(centre_, points[i]);
    Vector<Real> slopes(size_);
    for (int k = 0; k < size_; ++k) slopes[k] = ldexp(terms[k] / setting_.unit, setting_.quanta[k]);
    program_.rows.row(i) = lattice_.in_frame(slopes);
  }
}

std::optional<Proposal> QuantisedSpace::search(const std::vector<Sample>& points,
                                               const Real& error_to_beat, int max_nodes) {
  const Precision precision(setting_.bits);
  add_rows(points);
  const double node_cost = 1.0 * points.size() * size_ * size_;
  const int nodes = static_cast<int>(std::clamp<double>(kSearchBudget / node_cost, 1, max_nodes));
  const double excess{(error_to_beat - setting_.floor) / setting_.unit};
  const std::optional<LatticePoint> found = branch_and_bound(program_, excess, nodes);
  if (!found) return std::nullopt;
  const Vector<Real> steps = found->steps.cast<Real>();
  return Proposal{coefficients(lattice_.nearby + lattice_.combinations.lazyProduct(steps)),
                  setting_.floor + setting_.unit * found->excess};
}

}  // namespace polytrig::remez
