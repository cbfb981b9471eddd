#include "remez/exchange/first_reference.hpp"

#include <algorithm>
#include <cmath>

#include "polytrig/error.hpp"

namespace polytrig::remez {
namespace {

/// A weight that varies by more bits than this moves the peaks far from Chebyshev's points.
constexpr double kMaxEvenWeightBits = 12;

/// The points are shifted by this share of their spacing. On symmetric points, a symmetric function
/// could be matched exactly, which would give the exchange an error of 0 to start from.
constexpr double kSkew = 1.0 / 64;

std::vector<Sample> chebyshev_extrema(Objective& objective, const Grid& grid) {
  const Interval part = objective.haar_part();
  const Interval whole = objective.is_half_range() ? Interval{-part.reach(), part.reach()} : part;
  const bool downwards = part.hi == 0;
  const bool starts_at_root = (downwards ? grid.back() : grid.front()).factor == 0;
  const double skew = starts_at_root ? 0.5 : kSkew;
  std::vector<Sample> samples;
  for (int i = 0; i <= objective.size(); ++i) {
    double fraction = (i + skew) / (objective.size() + skew);
    if (objective.is_half_range()) fraction = (1 + fraction) / 2;
    const Real x = chebyshev_point(whole, downwards ? 1 - fraction : fraction);
    samples.push_back(i < objective.size() ? objective.sample(x) : objective.sample_breakpoint(x));
  }
  return samples;
}

/// Leja's points: each is where the weighted polynomial with roots at those before is largest.
std::vector<Sample> leja_points(const Objective& objective, const Grid& grid) {
  const Interval part = objective.haar_part();
  const bool half = objective.is_half_range();
  std::vector<double> log2_sizes;
  for (const Sample& sample : grid) {
    log2_sizes.push_back(sample.x >= part.lo && sample.x <= part.hi ? log2_abs(sample.factor)
                                                                    : -HUGE_VAL);
  }
  std::vector<Sample> samples;
  while (std::ssize(samples) <= objective.size()) {
    const auto largest = std::ranges::max_element(log2_sizes);
    if (std::isinf(*largest)) {
      throw InputError("the weight is 0 on too much of the range; fit only where it is not");
    }
    const Sample& root = samples.emplace_back(grid[largest - log2_sizes.begin()]);
    for (std::size_t i = 0; i < grid.size(); ++i) {
      log2_sizes[i] += log2_abs(grid[i].x - root.x) + (half ? log2_abs(grid[i].x + root.x) : 0);
    }
  }
  std::ranges::sort(samples, {}, &Sample::x);
  return samples;
}

}  // namespace

std::vector<Sample> first_reference(Objective& objective, const Grid& grid) {
  std::vector<Sample> samples = chebyshev_extrema(objective, grid);
  if (objective.size() == 0) return samples;
  double least = HUGE_VAL, most = -HUGE_VAL;
  for (const Sample& sample : samples) least = std::min(least, log2_abs(sample.factor));
  for (const Sample& sample : grid) most = std::max(most, log2_abs(sample.factor));
  return most - least <= kMaxEvenWeightBits ? samples : leja_points(objective, grid);
}

}  // namespace polytrig::remez
