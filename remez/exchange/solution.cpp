#include "remez/exchange/solution.hpp"

#include <algorithm>
#include <cmath>

namespace polytrig::remez {

std::vector<double> log2_term_sizes(const Objective& objective, const Grid& grid,
                                    const Coefficients& coefficients) {
  std::vector<double> sizes(objective.size(), -HUGE_VAL);
  for (const Sample& sample : grid) {
    if (objective.is_rational()) {
      const std::vector<Real> slopes = objective.slopes(coefficients, sample);
      for (int k = 0; k < objective.size(); ++k) sizes[k] = std::max(sizes[k], log2_abs(slopes[k]));
      continue;
    }
    const double x = log2_abs(sample.x), factor = log2_abs(sample.factor);
    for (int k = 0; k < objective.size(); ++k) {
      const int degree = objective.powers()[k] - objective.powers()[0];
      sizes[k] = std::max(sizes[k], factor + (k == 0 ? 0 : degree * x));
    }
  }
  return sizes;
}

Real largest_goal(const Grid& grid) {
  Real largest;
  for (const Sample& sample : grid) largest = std::max(largest, abs(sample.goal));
  return largest;
}

bool is_below_noise(const Objective& objective, const Grid& grid, Solution& solution,
                    double tolerance) {
  const std::vector<double> sizes = log2_term_sizes(objective, grid, solution.coefficients);
  double largest = log2_abs(largest_goal(grid));
  for (int k = 0; k < objective.size(); ++k) {
    largest = std::max(largest, log2_abs(solution.coefficients[k]) + sizes[k]);
  }
  solution.noise = power_of_two(largest + kLostBits - Precision::bits());

  constexpr int kMargin = 16;
  const Real measurable = solution.noise * (kMargin / tolerance);
  if (solution.lower > measurable) return false;
  solution.upper = sampled_error(objective, grid, solution.coefficients);
  return solution.upper <= measurable;
}

}  // namespace polytrig::remez
