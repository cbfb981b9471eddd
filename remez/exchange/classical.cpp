// Derivatives come from divided differences on a tiny stencil. With enough bits that is as good as
// differentiating the expression, and it steps over removable singularities.
#include "remez/exchange/classical.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "polytrig/error.hpp"
#include "remez/exchange/matrix.hpp"
#include "remez/exchange/problem.hpp"

namespace polytrig::remez {
namespace {

/// The stencil's step is 2^-bits of the range's width, and that is about its relative error too.
constexpr int kTaylorStepBits = 64;
constexpr int kDerivativeStepBits = 32;

/// Series from two stencils that agree to this many bits count as equal.
constexpr int kAgreementBits = 24;

constexpr std::size_t kDerivativeSamples = 64;
constexpr int kDerivativeHalvings = 10;

/// The Newton coefficients of the function at x + step, x + 2 step and so on.
std::vector<Real> divided_differences(Evaluator& evaluator, int node, const Real& x,
                                      const Real& step, int degree) {
  std::vector<Real> table;
  for (int j = 0; j <= degree; ++j) {
    evaluator.evaluate(x + step * (j + 1));
    table.push_back(evaluator.value(node));
  }
  for (int order = 1; order <= degree; ++order) {
    const Real scale = 1 / (step * order);
    for (int j = degree; j >= order; --j) table[j] = (table[j] - table[j - 1]) * scale;
  }
  return table;
}

bool has_all_powers(const std::vector<int>& powers) { return powers.back() < std::ssize(powers); }

Real taylor_centre(const FitProblem& problem, const Objective& objective) {
  const bool free_to_shift = objective.powers() == problem.powers && has_all_powers(problem.powers);
  return free_to_shift ? (objective.range().lo + objective.range().hi) / 2 : 0;
}

Coefficients taylor(const FitProblem& problem, const Objective& objective, const Grid& grid) {
  const int degree = problem.powers.back();
  const Interval& range = objective.range();
  const Real centre = taylor_centre(problem, objective);
  const Precision precision(Precision::bits() + (kTaylorStepBits + 2) * (degree + 1));
  Evaluator evaluator(objective.formula(), {objective.function_node()});
  const auto series = [&](const Real& step) {
    return divided_differences(evaluator, objective.function_node(), centre, step, degree);
  };
  const Real step = ldexp(range.width(), -kTaylorStepBits) * (centre < range.hi ? 1 : -1);
  const bool inside = centre > range.lo && centre < range.hi;
  std::vector<Real> terms = series(step);
  const std::vector<Real> check = series(step * (inside ? -2 : 2));

  Real size = largest_goal(grid), disagreement;
  for (int k = 0; k <= degree; ++k) {
    size += abs(terms[k]) * pow(range.width(), k);
    disagreement += abs(terms[k] - check[k]) * pow(range.width(), k);
  }
  if (!(disagreement <= ldexp(size, -kAgreementBits))) {
    throw InputError(fmt::format("the function has no Taylor polynomial of degree {} about x = {}",
                                 degree, to_decimal(centre, 15)));
  }
  for (int j = degree - 1; j >= 0; --j) {  // From Newton's form to powers of x.
    const Real node = centre + step * (j + 1);
    for (int k = j; k < degree; ++k) terms[k] -= node * terms[k + 1];
  }
  Coefficients coefficients;
  for (const int power : objective.powers()) coefficients.push_back(terms[power]);
  return coefficients;
}

/// Whether the powers left out are those whose coefficients the function's symmetry makes 0.
bool is_complete(const FitProblem& problem, const Objective& objective) {
  if (!problem.fixed.empty()) return false;
  if (objective.powers() == powers_up_to(problem.powers.back())) return true;
  const Parity parity = parity_of(objective.formula(), objective.function_node());
  const Basis basis = parity == Parity::odd ? Basis::odd : Basis::even;
  return parity != Parity::none && objective.is_half_range() &&
         objective.powers() == powers_up_to(problem.powers.back(), basis);
}

Coefficients interpolate(const FitProblem& problem, Objective& objective) {
  const int count = objective.size();
  const Interval part = objective.haar_part();
  Interval whole = part;
  int nodes = count;
  if (objective.is_half_range()) {
    whole = {-part.reach(), part.reach()};
    nodes = is_complete(problem, objective) ? problem.powers.back() + 1 : 2 * count;
  }
  Matrix<Real> system(count, count);
  Vector<Real> goals(count);
  for (int i = 0; i < count; ++i) {
    const Real cosine = Real::of(mpfr_cos, Real::of(mpfr_const_pi) * (i + 0.5) / nodes);
    const Real offset = 2 * i + 1 == nodes ? 0 : cosine * whole.width() * (part.hi == 0 ? -1 : 1);
    const Sample sample = objective.sample((whole.lo + whole.hi + offset) / 2);
    std::ranges::copy(objective.slopes({}, sample), system.row(i).begin());
    goals[i] = sample.goal;
  }
  const Vector<Real> solution = system.partialPivLu().solve(goals);
  if (!std::all_of(solution.begin(), solution.end(), is_finite)) {
    throw InputError("the weight or the lowest power vanishes at a Chebyshev node");
  }
  return {solution.begin(), solution.end()};
}

/// The largest |f^(order)| / order! at some points of the grid, and around the best of them.
Real largest_derivative(const Objective& objective, const Grid& grid, int order) {
  const Interval& domain = objective.domain();
  const Precision precision(Precision::bits() + (kDerivativeStepBits + 2) * order);
  Evaluator evaluator(objective.formula(), {objective.function_node()});
  const Real step = ldexp(domain.width(), -kDerivativeStepBits);
  Real largest, place = domain.lo;
  const auto try_at = [&](const Real& x) {
    if (x < domain.lo || x > domain.hi) return;
    const Real inward = x - domain.lo < domain.hi - x ? step : -step;
    const Real size =
        abs(divided_differences(evaluator, objective.function_node(), x, inward, order).back());
    if (size <= largest) return;
    largest = size;
    place = x;
  };
  const std::size_t stride = grid.size() / kDerivativeSamples + 1;
  for (std::size_t i = 0; i < grid.size(); i += stride) try_at(grid[i].x);
  try_at(domain.hi);
  Real offset = 2 * domain.width() / kDerivativeSamples;
  for (int i = 0; i < kDerivativeHalvings; ++i, offset /= 2) {
    for (const Real& x : {place - offset, place + offset}) try_at(x);
  }
  return largest;
}

}  // namespace

Solution solve_classically(const FitProblem& problem, Objective& objective, const Grid& grid) {
  Solution solution{.outcome = Outcome::below_noise};
  if (objective.size() > 0) {
    solution.coefficients = problem.method == FitMethod::taylor ? taylor(problem, objective, grid)
                                                                : interpolate(problem, objective);
  }
  if (is_below_noise(objective, grid, solution, problem.tolerance)) return solution;
  solution.outcome = Outcome::converged;
  solution.peaks = find_peaks(objective, grid, solution.coefficients);
  solution.upper = largest_error(solution.peaks);

  std::vector<Peak> reference = alternating_peaks(solution.peaks);
  if (objective.is_haar() && std::ssize(reference) > objective.size()) {  // De la Vallée Poussin.
    thin_out(reference, objective.size() + 1);
    solution.lower = solution.upper;
    for (const Peak& peak : reference) solution.lower = std::min(solution.lower, abs(peak.error));
  }
  return solution;
}

std::optional<Real> a_priori_bound(const FitProblem& problem, Objective& objective,
                                   const Grid& grid) {
  if (problem.relative || !problem.weight.empty() || !is_complete(problem, objective)) return {};
  for (const Sample& sample : grid) {
    const int side = sample.x < objective.domain().hi ? 1 : -1;
    const int function_nodes = objective.function_node() + 1;
    if (!sample.is_breakpoint) continue;
    if (!singular_nodes(objective.evaluator(), function_nodes, sample.x, side).empty()) return {};
  }
  const int order = problem.powers.back() + 1;
  const Real radius =
      objective.is_half_range() ? objective.domain().reach() : objective.range().width() / 2;
  const Real remainder = largest_derivative(objective, grid, order) * pow(radius, order);
  return problem.method == FitMethod::taylor ? remainder : ldexp(remainder, 1 - order);
}

}  // namespace polytrig::remez
