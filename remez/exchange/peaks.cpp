#include "remez/exchange/peaks.hpp"

#include <algorithm>
#include <cmath>

namespace polytrig::remez {
namespace {

constexpr int kMaxRefiningSteps = 100;
constexpr double kGoldenSection = 0.381966011250105;

/// A position in units of the bracket, and the error there in units of the error at the start.
struct ScaledPoint {
  double position, height;
};

/// The step from `best` to the vertex of the parabola through three points; NaN if it is no peak.
double step_to_vertex(const ScaledPoint& best, const ScaledPoint& second,
                      const ScaledPoint& third) {
  const double second_slope = (second.height - best.height) / (second.position - best.position);
  const double third_slope = (third.height - best.height) / (third.position - best.position);
  const double curvature = (second_slope - third_slope) / (second.position - third.position);
  return curvature < 0 ? (second.position - best.position - second_slope / curvature) / 2 : NAN;
}

/// Brent's method, from three points of which the middle one is highest.
Peak refine_peak(Objective& objective, const Coefficients& coefficients, const Peak& left, Peak top,
                 const Peak& right, double accuracy) {
  const Real origin = top.sample.x;
  const Real unit = top.error;
  const Real span = right.sample.x - left.sample.x;
  const auto scaled = [&](const Peak& peak) {
    return ScaledPoint{double{(peak.sample.x - origin) / span}, double{(peak.error - unit) / unit}};
  };
  ScaledPoint best{0, 0}, second = scaled(left), third = scaled(right);
  double lo = second.position, hi = third.position;
  if (second.height < third.height) std::swap(second, third);

  // A smooth peak falls off with the square of the distance.
  const double resolution = std::sqrt(accuracy / std::max(-4 * third.height, accuracy * 100)) / 2;
  double last_step = 1, earlier_step = 1;
  for (int i = 0; i < kMaxRefiningSteps; ++i) {
    const double room =
        hi - best.position > best.position - lo ? hi - best.position : lo - best.position;
    if (std::abs(room) <= 2 * resolution) break;
    double step = step_to_vertex(best, second, third);
    const bool trusted = std::abs(step) < std::max(std::abs(earlier_step) / 2, resolution) &&
                         best.position + step > lo && best.position + step < hi;
    earlier_step = trusted ? last_step : room;
    if (!trusted) step = kGoldenSection * room;
    if (std::abs(step) < resolution) step = std::copysign(resolution, room);
    last_step = step;

    Peak trial{objective.sample(origin + span * (best.position + step))};
    trial.error = objective.error(coefficients, trial.sample);
    ScaledPoint tried{best.position + step, scaled(trial).height};
    if (tried.height > best.height) {
      std::swap(tried, best);
      top = std::move(trial);
    }
    (tried.position < best.position ? lo : hi) = tried.position;
    if (tried.height > second.height) std::swap(tried, second);
    if (tried.height > third.height) third = tried;
  }
  return top;
}

}  // namespace

std::vector<Peak> find_peaks(Objective& objective, const Grid& grid,
                             const Coefficients& coefficients, double accuracy) {
  std::vector<Real> errors;
  errors.reserve(grid.size());
  Real threshold;
  for (const Sample& sample : grid) {
    errors.push_back(objective.error(coefficients, sample));
    threshold = std::max(threshold, abs(errors.back()));
  }
  threshold /= 2;

  std::vector<Peak> peaks;
  const auto at = [&](std::size_t i) { return Peak{grid[i], errors[i]}; };
  for (std::size_t i = 0; i < grid.size(); ++i) {
    const int side = sign(errors[i]);
    const auto rise_from = [&](std::size_t j) {
      return side * mpfr_cmp(errors[i].get(), errors[j].get());
    };
    const bool first = i == 0, last = i + 1 == grid.size();
    if (side == 0 || (!first && rise_from(i - 1) <= 0) || (!last && rise_from(i + 1) < 0)) continue;
    const bool minor =
        abs(errors[i]) < threshold && !peaks.empty() && sign(peaks.back().error) == side;
    peaks.push_back(
        first || last || minor || grid[i].is_breakpoint
            ? at(i)
            : refine_peak(objective, coefficients, at(i - 1), at(i), at(i + 1), accuracy));
  }
  return peaks;
}

Real largest_error(const std::vector<Peak>& peaks) {
  Real largest;
  for (const Peak& peak : peaks) largest = std::max(largest, abs(peak.error));
  return largest;
}

std::vector<Peak> alternating_peaks(const std::vector<Peak>& peaks) {
  const auto side = [](const Peak& peak) { return sign(peak.error) * sign(peak.sample.factor); };
  std::vector<Peak> result;
  for (const Peak& peak : peaks) {
    if (side(peak) == 0) continue;
    if (result.empty() || side(result.back()) != side(peak)) {
      result.push_back(peak);
    } else if (abs(peak.error) > abs(result.back().error)) {
      result.back() = peak;
    }
  }
  return result;
}

void thin_out(std::vector<Peak>& peaks, std::size_t count) {
  const auto lower = [](const Peak& a, const Peak& b) { return abs(a.error) < abs(b.error); };
  while (peaks.size() > count) {
    const auto lowest = std::ranges::min_element(peaks, lower);
    if (peaks.size() == count + 1 || lowest == peaks.begin() || lowest + 1 == peaks.end()) {
      peaks.erase(lower(peaks.front(), peaks.back()) ? peaks.begin() : peaks.end() - 1);
    } else {
      const auto pair = lower(lowest[-1], lowest[1]) ? lowest - 1 : lowest;
      peaks.erase(pair, pair + 2);
    }
  }
}

Real sampled_error(const Objective& objective, const Grid& grid, const Coefficients& coefficients) {
  Real largest;
  for (const Sample& sample : grid) {
    largest = std::max(largest, abs(objective.error(coefficients, sample)));
  }
  return largest;
}

}  // namespace polytrig::remez
