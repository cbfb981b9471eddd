#include "remez/exchange/denominator.hpp"

#include <algorithm>

namespace polytrig::remez {
namespace {

constexpr std::size_t kMaxAddedPoints = 4000;

/// Between a cusp and the nearest pole the error has a peak, which needs points of its own.
constexpr int kClearanceAtBreakpoint = 16;

class DenominatorResolver {
 public:
  DenominatorResolver(Objective& objective, const Coefficients& coefficients)
      : objective_(objective),
        coefficients_(coefficients),
        denominator_(objective.denominator(coefficients)) {}

  std::optional<Interval> run(Grid& grid) {
    if (!resolve(grid)) return pole_;
    const auto known = std::ssize(grid);
    grid.insert(grid.end(), added_.begin(), added_.end());
    std::ranges::inplace_merge(grid, grid.begin() + known, {}, &Sample::x);
    return std::nullopt;
  }

 private:
  /// Resolves the stretch that these points of the grid span.
  bool resolve(std::span<const Sample> points) {
    const Sample &left = points.front(), &right = points.back();
    const Real centre = ldexp(left.x + right.x, -1);
    const Real radius = std::max(centre - left.x, right.x - centre);
    const int clearance = left.is_breakpoint || right.is_breakpoint ? kClearanceAtBreakpoint : 1;
    if (has_no_root_near(denominator_, centre, radius * clearance)) return true;
    if (points.size() > 2) {
      const std::size_t half = points.size() / 2;
      return resolve(points.first(half + 1)) && resolve(points.subspan(half));
    }
    if (side_at(left.x) * side_at(right.x) <= 0 || added_.size() >= kMaxAddedPoints ||
        radius <= ldexp(abs(centre), -Precision::bits() / 2)) {
      pole_ = {left.x, right.x};
      return false;
    }
    const std::vector<Sample> halves = {left, objective_.sample(centre), right};
    if (!resolve(std::span(halves).first(2))) return false;
    added_.push_back(halves[1]);
    return resolve(std::span(halves).last(2));
  }

  [[nodiscard]] int side_at(const Real& x) const {
    return sign(objective_.denominator_at(coefficients_, x));
  }

  Objective& objective_;
  const Coefficients& coefficients_;
  Polynomial denominator_;
  Grid added_;
  Interval pole_;
};

}  // namespace

std::optional<Interval> resolve_denominator(Objective& objective, Grid& grid,
                                            const Coefficients& coefficients) {
  if (!objective.is_rational()) return std::nullopt;
  return DenominatorResolver(objective, coefficients).run(grid);
}

}  // namespace polytrig::remez
