// Looking at the function alone would miss a spike or a pole between two points. But inside the
// expression a smooth quantity announces it from afar: a denominator that heads for 0, the argument
// of exp that heads for its maximum. Cells are halved until all such quantities change little,
// at their ends and middles and, as far as enclosures can tell, in between.
#include "remez/exchange/adaptive_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "polytrig/error.hpp"
#include "remez/exchange/hidden_features.hpp"

namespace polytrig::remez {
namespace {

/// Cells to start with; each gets at least its midpoint, so a ripple of the error gets 6 points.
constexpr int kCellsPerRipple = 3;
constexpr int kExtraCells = 10;
constexpr int kMaxInnerDegree = 1000;

constexpr std::size_t kMaxGridPoints = 100'000;

/// Between neighbours a phase may advance by 1, and a guard may change by a factor of 4. A square
/// that touches 0 in a cell changes by at least 6.8 between two of its ends and its middle.
constexpr double kMaxPhaseStep = 1;
constexpr double kMaxGuardStepBits = 2;

/// Towards a known root of a guard, and through endless oscillation as in x sin(1/x), cells shrink
/// to this many bits below the width of the domain.
constexpr int kGradingBits = 22;

/// Enough halvings to get from the largest double to the smallest.
constexpr int kMaxHalvings = 2200;

/// A peak between a break and a point this many bits into its cell is too low to matter.
constexpr int kShoulderBits = 24;

struct Guard {
  int node;
  Real value;
};

/// A sample with the quantities to follow. One that is not finite marks a known singularity.
struct Station {
  Sample sample;
  std::vector<double> angles, phases, guard_bits;
  std::vector<Guard> guards;
};

/// Follows an exponent step by step while its power can matter, and by ratios beyond.
double exponential_phase(double exponent) {
  constexpr double kSaturation = 64;
  return std::clamp(exponent, -kSaturation, kSaturation) + std::asinh(exponent);
}

/// Across a cell. A quantity that is singular in only a part of it counts once the cell is
/// `graded`.
bool changes_little(const std::array<double, 3>& values, double max_step, bool graded) {
  const auto finite =
      std::ranges::count_if(values, [](double value) { return std::isfinite(value); });
  if (finite < 3) return graded || finite == 0;
  return std::abs(values[1] - values[0]) <= max_step && std::abs(values[2] - values[1]) <= max_step;
}

class Surveyor {
 public:
  explicit Surveyor(Objective& objective)
      : objective_(objective),
        lookout_(objective.formula(), objective.evaluator(), objective.domain().width()),
        finest_graded_(ldexp(objective.domain().width(), -kGradingBits)) {}

  Grid run() {
    const Interval& domain = objective_.domain();
    // Gaps in the powers, and polynomials within the expression, ripple more than the terms do.
    const int half_degree = objective_.size() > 0 ? objective_.powers().back() / 2 : 0;
    const int ripples = std::max(
        {objective_.size(), half_degree, formal_degree(objective_.formula(), kMaxInnerDegree)});
    const int cells = kCellsPerRipple * ripples + kExtraCells;
    std::vector<Station> stations = {visit(domain.lo, true)};
    for (int i = 1; i <= cells; ++i) {
      const Real x = chebyshev_point(domain, 1.0 * i / cells);
      if (stations.back().sample.x < 0 && x > 0) stations.push_back(visit(0, true));
      stations.push_back(visit(x, i == cells));
    }
    grid_.push_back(stations.front().sample);
    for (std::size_t i = 1; i < stations.size(); ++i) cover(stations[i - 1], stations[i], 0);
    return with_shoulders();
  }

 private:
  Station visit(const Real& x, bool is_break) {
    Station station{is_break ? objective_.sample_break(x) : objective_.sample(x)};
    Evaluator& evaluator = objective_.evaluator();
    const int count = static_cast<int>(objective_.formula().nodes.size());
    std::vector<int> singular;
    if (station.sample.is_break) {
      singular = singular_nodes(evaluator, count, x, x < objective_.domain().hi ? 1 : -1);
      evaluator.evaluate(x);
    }
    for (int index = 0; index < count; ++index) {
      note_phase(station, objective_.formula().nodes[index]);
      if (auto guard = evaluator.guard(index)) {
        // An infinite guard has a sign, but no root lies between it and a neighbour.
        if (std::ranges::count(singular, index) != 0 || !is_finite(*guard)) guard = 0;
        station.sample.is_break |= *guard == 0;
        station.guard_bits.push_back(log2_abs(*guard));
        station.guards.push_back({index, std::move(*guard)});
      }
    }
    return station;
  }

  void note_phase(Station& station, const Node& node) {
    if (!node.varies || (node.op != Op::call && node.op != Op::power)) return;
    const Real& argument = objective_.evaluator().value(node.left);
    const double value{argument};
    if (node.op == Op::power) {
      const double exponent{objective_.evaluator().value(node.right)};
      const double log_power = exponent * log2_abs(argument) * std::numbers::ln2;
      const bool steep =
          std::abs(exponent) > kGentlePower || objective_.formula().nodes[node.right].varies;
      station.phases.push_back(steep ? exponential_phase(log_power) : NAN);
    } else if (node.function->behaviour == Behaviour::wave ||
               node.function->behaviour == Behaviour::tangent) {
      station.angles.push_back(value);
    } else if (node.function->behaviour == Behaviour::sigmoid) {
      station.phases.push_back(std::asinh(value));
    } else if (node.function->behaviour == Behaviour::exponential ||
               node.function->behaviour == Behaviour::gamma) {
      station.phases.push_back(exponential_phase(value));
    }
  }

  [[nodiscard]] bool is_resolved(const Station& left, const Station& middle,
                                 const Station& right) const {
    const bool graded = right.sample.x - left.sample.x <= finest_graded_;
    const auto follows = [&](auto quantities, double max_step) {
      for (std::size_t i = 0; i < (left.*quantities).size(); ++i) {
        const std::array values = {(left.*quantities)[i], (middle.*quantities)[i],
                                   (right.*quantities)[i]};
        if (!changes_little(values, max_step, graded)) return false;
      }
      return true;
    };
    const auto same_side = [](const Guard& a, const Guard& b) {
      return sign(a.value) * sign(b.value) >= 0;
    };
    return (graded || follows(&Station::angles, kMaxPhaseStep)) &&
           follows(&Station::phases, kMaxPhaseStep) &&
           follows(&Station::guard_bits, kMaxGuardStepBits) &&
           std::ranges::equal(left.guards, middle.guards, same_side) &&
           std::ranges::equal(middle.guards, right.guards, same_side);
  }

  /// Where a guard changes sign inside the cell, by regula falsi with the Illinois rule.
  std::optional<Real> find_root(const Station& left, const Station& right) {
    for (std::size_t i = 0; i < left.guards.size(); ++i) {
      Real older = left.sample.x, newer = right.sample.x;
      Real older_value = left.guards[i].value, newer_value = right.guards[i].value;
      if (sign(older_value) * sign(newer_value) >= 0) continue;
      for (int step = 0; step < 4 * Precision::bits() && newer_value != 0; ++step) {
        Real x = newer - newer_value * (newer - older) / (newer_value - older_value);
        const auto inside = [&] { return sign(x - older) * sign(x - newer) < 0; };
        if (step % 4 == 3 || !inside()) x = ldexp(older + newer, -1);
        if (!inside()) break;
        objective_.evaluator().evaluate(x);
        Real value = objective_.evaluator().guard(left.guards[i].node).value_or(0);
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
  void cover(const Station& left, const Station& right, int halvings) {
    if (grid_.size() > kMaxGridPoints) {
      throw InputError(fmt::format(
          "the function varies too fast to follow with {} points, which reach only to x = {}; "
          "narrow the range",
          kMaxGridPoints, to_decimal(left.sample.x, 6)));
    }
    const Real half = ldexp(left.sample.x + right.sample.x, -1);
    if (half == left.sample.x || half == right.sample.x || halvings == kMaxHalvings) {
      // Only a guard that touches 0 without crossing it leads this far.
      grid_.push_back(objective_.sample_break(right.sample.x));
      return;
    }
    const std::optional<Real> root = find_root(left, right);
    Station middle = visit(root.value_or(half), root.has_value());
    if (!root && is_resolved(left, middle, right)) {
      const bool graded = right.sample.x - left.sample.x <= finest_graded_;
      const auto surprise = lookout_.find_surprise(left.sample.x, right.sample.x, !graded);
      if (!surprise) {
        grid_.push_back(middle.sample);
        grid_.push_back(right.sample);
        return;
      }
      middle = visit(*surprise, false);
    }
    cover(left, middle, halvings + 1);
    cover(middle, right, halvings + 1);
  }

  /// Adds a point close beside each break, which shows whether the error rises away from it.
  Grid with_shoulders() {
    Grid grid = {grid_.front()};
    for (std::size_t i = 1; i < grid_.size(); ++i) {
      const Sample& left = grid_[i - 1];
      const Sample& right = grid_[i];
      const Real offset = ldexp(right.x - left.x, -kShoulderBits);
      const auto add = [&](const Real& x) {
        if (x > left.x && x < right.x) grid.push_back(objective_.sample(x));
      };
      if (left.is_break) add(left.x + offset);
      if (right.is_break) add(right.x - offset);
      grid.push_back(right);
    }
    return grid;
  }

  Objective& objective_;
  Lookout lookout_;
  Real finest_graded_;
  Grid grid_;
};

}  // namespace

Grid adaptive_grid(Objective& objective) { return Surveyor(objective).run(); }

Real chebyshev_point(const Interval& domain, double fraction) {
  if (fraction >= 1) return domain.hi;
  const double sine = std::sin(fraction * std::numbers::pi / 2);
  return domain.lo + domain.width() * (sine * sine);
}

}  // namespace polytrig::remez
