// Samples of the function alone would miss a narrow spike or a pole between two points. But some
// smooth quantity inside the expression shows such a feature from far away: a denominator that
// approaches 0, or an argument of exp that approaches its maximum. The grid's cells are halved
// until all such inner quantities change little across each. That is checked at a cell's ends and
// middle, and in between by hidden_features.hpp.
#include "remez/exchange/adaptive_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "polytrig/error.hpp"
#include "remez/exchange/hidden_features.hpp"

namespace polytrig::remez {
namespace {

/// The cells to start with. A ripple is the stretch from one peak of the error to the next. Each
/// cell also gets its midpoint, so a ripple gets at least 6 points.
constexpr int kCellsPerRipple = 3;
constexpr int kExtraCells = 10;
constexpr int kMaxInnerDegree = 1000;

/// Each stretch between known peaks holds at least this many points of the grid.
constexpr int kPointsPerRipple = 3;

constexpr std::size_t kMaxGridPoints = 100'000;

/// Between neighbouring points an angle or a phase may advance by 1, and a singularity indicator
/// may change by a factor of 4. That catches a double root: if a square touches 0 in a cell, it
/// changes by a factor of at least 6.8 between the middle and one of the ends.
constexpr double kMaxPhaseStep = 1;
constexpr double kMaxIndicatorStepBits = 2;

/// Towards a known singular point, and where the function oscillates without end as x sin(1/x)
/// does, cells shrink only to 2^-22 of the domain's width.
constexpr int kFinestCellBits = 22;

/// Enough halvings to get from the largest double to the smallest.
constexpr int kMaxHalvings = 2200;

/// A point is added 2^-24 of a cell away from each breakpoint. A peak between the two is too low to
/// matter.
constexpr int kBesideBreakpointBits = 24;

struct Indicator {
  int node;
  Real value;
};

/// A sample, with the inner quantities there. One that is not finite marks a known singularity.
///
/// An angle is the argument of a periodic function. A phase is the argument of another function,
/// rescaled so that the function changes little when the phase changes by 1.
struct GridPoint {
  Sample sample;
  std::vector<double> angles, phases, indicator_bits;
  std::vector<Indicator> indicators;
};

/// Linear in the exponent up to 64. Beyond that the power is negligible or dominant, and the phase
/// grows only logarithmically.
double exponential_phase(double exponent) {
  constexpr double kSaturation = 64;
  return std::clamp(exponent, -kSaturation, kSaturation) + std::asinh(exponent);
}

/// Takes a quantity's values at a cell's left end, middle and right end. One that is singular at
/// only some of them passes once the cell has the finest width.
bool changes_little(const std::array<double, 3>& values, double max_step, bool is_finest) {
  const auto finite =
      std::ranges::count_if(values, [](double value) { return std::isfinite(value); });
  if (finite < 3) return is_finest || finite == 0;
  return std::abs(values[1] - values[0]) <= max_step && std::abs(values[2] - values[1]) <= max_step;
}

class GridBuilder {
 public:
  explicit GridBuilder(Objective& objective)
      : objective_(objective),
        features_(objective.formula(), objective.evaluator(), objective.domain().width()),
        finest_width_(ldexp(objective.domain().width(), -kFinestCellBits)) {}

  Grid run() {
    const Interval& domain = objective_.domain();
    // Gaps in the powers, and polynomials within the expression, ripple more than the terms do.
    const int half_degree = objective_.powers().empty() ? 0 : objective_.powers().back() / 2;
    const int ripples = std::max(
        {objective_.size(), half_degree, formal_degree(objective_.formula(), kMaxInnerDegree)});
    const int cells = kCellsPerRipple * ripples + kExtraCells;
    std::vector<GridPoint> points = {inspect(domain.lo, true)};
    for (int i = 1; i <= cells; ++i) {
      const Real x = chebyshev_point(domain, 1.0 * i / cells);
      if (points.back().sample.x < 0 && x > 0) points.push_back(inspect(0, true));
      points.push_back(inspect(x, i == cells));
    }
    grid_.push_back(points.front().sample);
    for (std::size_t i = 1; i < points.size(); ++i) subdivide(points[i - 1], points[i], 0);
    return with_points_beside_breakpoints();
  }

 private:
  GridPoint inspect(const Real& x, bool is_breakpoint) {
    GridPoint point{is_breakpoint ? objective_.sample_breakpoint(x) : objective_.sample(x)};
    Evaluator& evaluator = objective_.evaluator();
    const int count = static_cast<int>(objective_.formula().nodes.size());
    std::vector<int> singular;
    if (point.sample.is_breakpoint) {
      singular = singular_nodes(evaluator, count, x, x < objective_.domain().hi ? 1 : -1);
      evaluator.evaluate(x);
    }
    for (int index = 0; index < count; ++index) {
      record_phase(point, objective_.formula().nodes[index]);
      if (auto indicator = evaluator.indicator(index)) {
        // An infinite indicator has a sign, but no root lies between it and a neighbour.
        if (std::ranges::count(singular, index) != 0 || !is_finite(*indicator)) indicator = 0;
        point.sample.is_breakpoint |= *indicator == 0;
        point.indicator_bits.push_back(log2_abs(*indicator));
        point.indicators.push_back({index, std::move(*indicator)});
      }
    }
    return point;
  }

  void record_phase(GridPoint& point, const Node& node) {
    if (!node.varies || (node.op != Op::call && node.op != Op::power)) return;
    const Real& argument = objective_.evaluator().value(node.left);
    const double value{argument};
    if (node.op == Op::power) {
      const double exponent{objective_.evaluator().value(node.right)};
      const double log_power = exponent * log2_abs(argument) * std::numbers::ln2;
      const bool steep =
          std::abs(exponent) > kMaxLowPower || objective_.formula().nodes[node.right].varies;
      point.phases.push_back(steep ? exponential_phase(log_power) : NAN);
    } else if (node.function->behaviour == Behaviour::wave ||
               node.function->behaviour == Behaviour::tangent) {
      point.angles.push_back(value);
    } else if (node.function->behaviour == Behaviour::sigmoid) {
      point.phases.push_back(std::asinh(value));
    } else if (node.function->behaviour == Behaviour::exponential ||
               node.function->behaviour == Behaviour::gamma) {
      point.phases.push_back(exponential_phase(value));
    }
  }

  [[nodiscard]] bool is_resolved(const GridPoint& left, const GridPoint& middle,
                                 const GridPoint& right) const {
    const bool is_finest = right.sample.x - left.sample.x <= finest_width_;
    const auto follows = [&](auto quantities, double max_step) {
      for (std::size_t i = 0; i < (left.*quantities).size(); ++i) {
        const std::array values = {(left.*quantities)[i], (middle.*quantities)[i],
                                   (right.*quantities)[i]};
        if (!changes_little(values, max_step, is_finest)) return false;
      }
      return true;
    };
    const auto same_side = [](const Indicator& a, const Indicator& b) {
      return sign(a.value) * sign(b.value) >= 0;
    };
    return (is_finest || follows(&GridPoint::angles, kMaxPhaseStep)) &&
           follows(&GridPoint::phases, kMaxPhaseStep) &&
           follows(&GridPoint::indicator_bits, kMaxIndicatorStepBits) &&
           std::ranges::equal(left.indicators, middle.indicators, same_side) &&
           std::ranges::equal(middle.indicators, right.indicators, same_side);
  }

  /// Where an indicator changes sign inside the cell, by regula falsi with the Illinois rule.
  std::optional<Real> find_root(const GridPoint& left, const GridPoint& right) {
    for (std::size_t i = 0; i < left.indicators.size(); ++i) {
      Real older = left.sample.x, newer = right.sample.x;
      Real older_value = left.indicators[i].value, newer_value = right.indicators[i].value;
      if (sign(older_value) * sign(newer_value) >= 0) continue;
      for (int step = 0; step < 4 * Precision::bits() && newer_value != 0; ++step) {
        Real x = newer - newer_value * (newer - older) / (newer_value - older_value);
        const auto inside = [&] { return sign(x - older) * sign(x - newer) < 0; };
        if (step % 4 == 3 || !inside()) x = ldexp(older + newer, -1);
        if (!inside()) break;
        objective_.evaluator().evaluate(x);
        Real value = objective_.evaluator().indicator(left.indicators[i].node).value_or(0);
        if (sign(value) == sign(newer_value)) {
          older_value /= 2;
        } else {
          older = newer;
          older_value = newer_value;
        }
        newer = std::move(x);
        newer_value = std::move(value);
      }
      if (newer > left.sample.x && newer < right.sample.x) return newer;
    }
    return std::nullopt;
  }

  /// Appends the points after `left`, up to and including `right`.
  void subdivide(const GridPoint& left, const GridPoint& right, int halvings) {
    if (grid_.size() > kMaxGridPoints) {
      throw InputError(fmt::format(
          "the function varies too fast to follow with {} points, which reach only to x = {}; "
          "narrow the range",
          kMaxGridPoints, to_decimal(left.sample.x, 6)));
    }
    const Real half = ldexp(left.sample.x + right.sample.x, -1);
    if (half == left.sample.x || half == right.sample.x || halvings == kMaxHalvings) {
      // Only an indicator that touches 0 without crossing it leads this far.
      grid_.push_back(objective_.sample_breakpoint(right.sample.x));
      return;
    }
    const std::optional<Real> root = find_root(left, right);
    GridPoint middle = inspect(root.value_or(half), root.has_value());
    if (!root && is_resolved(left, middle, right)) {
      const bool is_finest = right.sample.x - left.sample.x <= finest_width_;
      const auto feature = features_.find_feature(left.sample.x, right.sample.x, !is_finest);
      if (!feature) {
        grid_.push_back(middle.sample);
        grid_.push_back(right.sample);
        return;
      }
      middle = inspect(*feature, false);
    }
    subdivide(left, middle, halvings + 1);
    subdivide(middle, right, halvings + 1);
  }

  /// Adds a point close beside each breakpoint, which shows whether the error rises away from it.
  Grid with_points_beside_breakpoints() {
    Grid grid = {grid_.front()};
    for (std::size_t i = 1; i < grid_.size(); ++i) {
      const Sample& left = grid_[i - 1];
      const Sample& right = grid_[i];
      const Real offset = ldexp(right.x - left.x, -kBesideBreakpointBits);
      const auto add = [&](const Real& x) {
        if (x > left.x && x < right.x) grid.push_back(objective_.sample(x));
      };
      if (left.is_breakpoint) add(left.x + offset);
      if (right.is_breakpoint) add(right.x - offset);
      grid.push_back(right);
    }
    return grid;
  }

  Objective& objective_;
  FeatureSearch features_;
  Real finest_width_;
  Grid grid_;
};

}  // namespace

Grid adaptive_grid(Objective& objective) { return GridBuilder(objective).run(); }

void resolve_ripples(Objective& objective, Grid& grid, std::vector<Real> peaks) {
  std::ranges::sort(peaks);
  const auto after = [&](const Real& x) {
    return std::ranges::upper_bound(grid, x, {}, &Sample::x);
  };
  for (std::size_t i = 1; i < peaks.size(); ++i) {
    if (after(peaks[i]) - after(peaks[i - 1]) >= kPointsPerRipple) continue;
    for (int j = 0; j <= kPointsPerRipple; ++j) {
      const Real x =
          peaks[i - 1] + (peaks[i] - peaks[i - 1]) * ((j + 0.5) / (kPointsPerRipple + 1));
      if (const auto place = after(x); place[-1].x != x) grid.insert(place, objective.sample(x));
    }
  }
}

Real chebyshev_point(const Interval& domain, double fraction) {
  if (fraction >= 1) return domain.hi;
  const double sine = std::sin(fraction * std::numbers::pi / 2);
  return domain.lo + domain.width() * (sine * sine);
}

}  // namespace polytrig::remez
