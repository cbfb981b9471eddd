#include "kernels/verify/narrow_peaks.hpp"

#include <numbers>
#include <numeric>

#include "kernels/families/family.hpp"
#include "kernels/verify/exact.hpp"
#include "support/random.hpp"

namespace polytrig::kernels {

std::vector<double> inputs_near_edges(const FunctionSpec& spec, double fast_limit) {
  constexpr int kPoints = 1 << 12;
  const double turn = turn_length(spec.unit);
  std::vector<double> inputs;
  Random random(1);
  for (int i = 0; i < kPoints; ++i) {
    const double t = (i + random.uniform(0, 1)) / kPoints;
    inputs.push_back(std::lerp(spec.lo, spec.hi, (1 - std::cos(std::numbers::pi * t)) / 2));
    if (!is_periodic(spec)) continue;
    for (const double edge : {spec.lo, spec.hi, -fast_limit, fast_limit}) {
      inputs.push_back(edge + (2 * t - 1) * turn);
    }
  }
  return inputs;
}

std::vector<double> inputs_near_zeros(const FunctionSpec& spec) {
  constexpr int kZerosAtEnd = 1 << 11;
  if (!is_periodic(spec) || spec.unit != Unit::radians) return {};
  const std::vector<double> quarter = turn_parts(0.25, Unit::radians, Type::f64, 2);
  std::vector<double> inputs;
  for (int i = 0; i < kZerosAtEnd; ++i) {
    for (const double n :
         {std::floor(spec.lo / quarter[0]) + i, std::ceil(spec.hi / quarter[0]) - i}) {
      inputs.push_back(std::fma(n, quarter[0], n * quarter[1]));
    }
  }
  return inputs;
}

std::vector<double> inputs_near_binades(const FunctionSpec& spec) {
  constexpr int kCells = 1024;
  constexpr int kNeighbours = 32;
  // A sine shows all its values in one turn, and the turn nearest to 0 has the most doubles.
  const double reach = is_periodic(spec) ? turn_length(spec.unit) : INFINITY;
  const double middle = std::clamp(0.0, spec.lo, spec.hi);
  const double lo = std::max(spec.lo, middle - reach);
  const double hi = std::min(spec.hi, middle + reach);
  const ExactFunction exact(spec);
  const auto ulps_at = [&](double x) {
    const std::array<ExactValue, 2> values = exact(x);
    return std::array{values[0].ulp, values[1].ulp};
  };

  std::vector<double> inputs;
  for (int cell = 0; cell < kCells; ++cell) {
    std::int64_t left = ordinal_of(std::lerp(lo, hi, cell / double{kCells}), Type::f64);
    std::int64_t right = ordinal_of(std::lerp(lo, hi, (cell + 1) / double{kCells}), Type::f64);
    const auto at_left = ulps_at(value_at(left, Type::f64));
    if (at_left == ulps_at(value_at(right, Type::f64))) continue;
    while (left + 1 < right) {
      const std::int64_t between = std::midpoint(left, right);
      (ulps_at(value_at(between, Type::f64)) == at_left ? left : right) = between;
    }
    for (int i = -kNeighbours; i <= kNeighbours; ++i)
      inputs.push_back(value_at(left + i, Type::f64));
  }
  return inputs;
}

}  // namespace polytrig::kernels
