// Remez's exchange can jump to a rational function with a pole, and needs a start near the optimum.
// Differential correction needs no start and only ever lowers the error. Each step here looks at
// the peaks of the error and a share of the grid, so the last steps converge as fast as Remez's.
#include "remez/exchange/rational.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "polytrig/error.hpp"
#include "remez/exchange/correction.hpp"
#include "remez/exchange/denominator.hpp"

namespace polytrig::remez {
namespace {

/// A step that aims at the present error gains little while the denominator is far from its final
/// shape. So as long as the bounds are further apart than this ratio, it aims at their geometric
/// mean, with the lower one taken to be at least this share of the upper.
constexpr double kBisectedRatio = 1.1, kLowestGuess = 0x1p-24;

/// Between its points a step may do harm. It is then halved, and tried at up to this many lengths.
constexpr int kMaxStepLengths = 7;
constexpr int kMaxFailuresInARow = 6;

constexpr std::size_t kGridPointsPerUnknown = 4, kExtraGridPoints = 16;

/// A step that gains less than this share, while too few peaks are within the second share of the
/// highest, suggests a degenerate problem.
constexpr double kSlowGain = 1e-2, kNearlyHighest = 0.9;

class DifferentialCorrection {
 public:
  DifferentialCorrection(Objective& objective, Grid grid, std::vector<int> free,
                         const RationalEffort& effort)
      : objective_(objective), grid_(std::move(grid)), free_(std::move(free)), effort_(effort) {
    best_.upper = HUGE_VAL;
  }

  void start_from(const Coefficients& start) {
    if (!start.empty() && adopt_if_better(start)) return;
    Coefficients plain(objective_.size());
    if (adopt_if_better(plain)) return;

    // A free constant term can outweigh the fixed ones.
    if (!objective_.denominator_powers().empty() && objective_.denominator_powers()[0] == 0) {
      Real& constant = plain[objective_.powers().size()];
      Real sum;
      for (int power = 0; const Real& term : objective_.denominator(plain)) {
        sum += abs(term) * pow(objective_.domain().reach(), power++);
      }
      constant = 2 * sum;
      if (adopt_if_better(plain)) return;
    }
    throw InputError(fmt::format(
        "the denominator's fixed terms add up to 0 near x = {}; give it a constant term, and fix "
        "fewer of its coefficients",
        to_decimal(missed_.back().x, 6)));
  }

  Outcome run() {
    for (int failures = 0; failures < kMaxFailuresInARow;) {
      if (is_below_noise(objective_, grid_, best_, effort_.tolerance)) {
        if (effort_.is_last_precision) try_lower_degrees();
        return Outcome::below_noise;
      }
      best_.upper = largest_error(best_.peaks);
      best_.lower = std::max(best_.lower, unavoidable_error());
      if (best_.lower >= target(effort_.tolerance)) return Outcome::converged;
      if (best_.iterations >= effort_.max_iterations) break;
      ++best_.iterations;

      const Real upper = best_.upper, lower = best_.lower;
      const bool bisects = failures == 0 && upper > lower * kBisectedRatio;
      step_towards(
          bisects ? sqrt(upper * std::max(lower, upper * kLowestGuess)) : target(effort_.tolerance),
          kMaxStepLengths);
      failures = best_.upper < upper || best_.lower > lower ? 0 : failures + 1;
      const bool is_slow = !bisects && best_.upper > upper * (1 - kSlowGain);
      if (is_slow && best_.lower < target(effort_.tolerance) && !alternates_fully()) {
        try_lower_degrees();
      }
    }
    return Outcome::stalled;
  }

  /// Gives a search that has stalled the best lower bound that a few more programs can prove.
  void bound_from_below() {
    for (const double gap : {1e-9, 1e-6, 1e-3, 0.1, 0.5, 0.99}) {
      if (best_.lower < target(gap)) step_towards(target(gap), 0);
    }
  }

  Solution& solution() { return best_; }
  Grid& grid() { return grid_; }

 private:
  [[nodiscard]] Real target(double gap) const { return best_.upper * (1 - Real(gap)); }

  /// Without a free constant term, the error at 0 cannot change. The programs miss
  /// this lower bound, since they let the denominator vanish at a point.
  [[nodiscard]] Real unavoidable_error() const {
    if (free_.empty()) return best_.upper;
    const bool has_free_constant = std::ranges::count(objective_.denominator_powers(), 0) != 0;
    const auto origin = std::ranges::find(grid_, Real(0), &Sample::x);
    if (origin == grid_.end() || origin->factor != 0 || has_free_constant) return 0;
    return abs(objective_.error(best_.coefficients, *origin));
  }

  [[nodiscard]] std::vector<Sample> points() const {
    std::vector<Sample> points;
    for (const Peak& peak : best_.peaks) points.push_back(peak.sample);
    points.insert(points.end(), basis_.begin(), basis_.end());
    points.insert(points.end(), missed_.begin(), missed_.end());
    const std::size_t stride = std::max<std::size_t>(
        grid_.size() / (kGridPointsPerUnknown * free_.size() + kExtraGridPoints), 1);
    for (std::size_t i = 0; i < grid_.size(); ++i) {
      if (i % stride == 0 || grid_[i].is_breakpoint) points.push_back(grid_[i]);
    }
    return points;
  }

  void step_towards(const Real& target, int tries) {
    const Correction correction = correct(objective_, best_.coefficients, free_, points(), target);
    basis_ = correction.basis;
    if (correction.target_is_lower_bound) best_.lower = std::max(best_.lower, target);
    if (best_.lower >= this->target(effort_.tolerance)) return;
    // A step towards a target that cannot be reached may still gain, but half of it will not.
    if (correction.target_is_lower_bound) tries = std::min(tries, 1);
    for (int i = 0; i < tries; ++i) {
      if (adopt_if_better(correction.applied(best_.coefficients, std::ldexp(1.0, -i)))) break;
    }
    const std::ptrdiff_t kept = 4 * (std::ssize(free_) + 1);
    if (std::ssize(missed_) > kept) missed_.erase(missed_.begin(), missed_.end() - kept);
  }

  /// Otherwise the next programs get the points at which these coefficients are worse.
  bool adopt_if_better(const Coefficients& coefficients) {
    Grid grid = grid_;
    if (const std::optional<Interval> pole = resolve_denominator(objective_, grid, coefficients)) {
      for (const Real& x : {pole->lo, pole->hi}) missed_.push_back(objective_.sample_breakpoint(x));
      return false;
    }
    std::vector<Peak> peaks = find_peaks(objective_, grid, coefficients);
    if (!(largest_error(peaks) < best_.upper)) {
      for (const Peak& peak : peaks) {
        if (abs(peak.error) > best_.upper) missed_.push_back(peak.sample);
      }
      return false;
    }
    std::vector<Real> places;
    for (const Peak& peak : alternating_peaks(peaks)) places.push_back(peak.sample.x);
    const std::size_t resolved = grid.size();
    if (places.size() <= 2 * (free_.size() + 1)) resolve_ripples(objective_, grid, places);
    grid_ = std::move(grid);
    best_.coefficients = coefficients;
    best_.peaks =
        grid_.size() == resolved ? std::move(peaks) : find_peaks(objective_, grid_, coefficients);
    best_.upper = largest_error(best_.peaks);
    return true;
  }

  [[nodiscard]] bool alternates_fully() const {
    std::vector<Peak> high = best_.peaks;
    std::erase_if(high,
                  [&](const Peak& peak) { return abs(peak.error) < best_.upper * kNearlyHighest; });
    return alternating_peaks(high).size() > free_.size();
  }

  /// In a degenerate problem the best numerator and denominator both have lower degrees than they
  /// may. The steps approach them slowly, with a pole and a zero that nearly cancel.
  void try_lower_degrees() {
    if (std::exchange(has_tried_lower_degrees_, true)) return;
    std::vector<int> free = free_;
    const auto denominator = std::ranges::lower_bound(free, std::ssize(objective_.powers()));
    if (denominator == free.begin() || denominator == free.end()) return;
    free.erase(denominator - 1);
    free.pop_back();
    DifferentialCorrection lower(objective_, grid_, std::move(free), effort_);
    lower.start_from({});
    const bool is_exact = lower.run() == Outcome::below_noise;
    if (!is_exact && lower.best_.upper > best_.upper * (1 + effort_.tolerance)) return;
    best_.upper = HUGE_VAL;
    adopt_if_better(lower.best_.coefficients);
  }

  Objective& objective_;
  Grid grid_;
  std::vector<int> free_;  ///< The indices of the coefficients that may change.
  RationalEffort effort_;
  Solution best_;
  std::vector<Sample> basis_, missed_;
  bool has_tried_lower_degrees_ = false;
};

}  // namespace

Solution fit_rational(Objective& objective, Grid& grid, const Solution& start,
                      const RationalEffort& effort) {
  std::vector<int> free(objective.size());
  std::iota(free.begin(), free.end(), 0);
  DifferentialCorrection search(objective, grid, std::move(free), effort);
  Coefficients widened;
  for (const Real& coefficient : start.coefficients)
    widened.push_back(Real::of(mpfr_set, coefficient));
  search.start_from(widened);
  search.solution().iterations = start.iterations;
  search.solution().lower = start.lower;
  search.solution().outcome = search.run();
  if (search.solution().outcome == Outcome::stalled) search.bound_from_below();
  grid = std::move(search.grid());
  return std::move(search.solution());
}

}  // namespace polytrig::remez
