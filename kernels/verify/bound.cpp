#include "kernels/verify/bound.hpp"

#include <cfloat>

#include "kernels/families/fallback.hpp"
#include "kernels/families/family.hpp"
#include "kernels/program/rounding_error.hpp"
#include "kernels/verify/narrow_peaks.hpp"
#include "kernels/verify/ranking.hpp"
#include "kernels/verify/samples.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace polytrig::kernels {
namespace {

/// Covers terms of second order, and what the search leaves of a peak.
constexpr double kBoundMargin = 1.002;

constexpr std::uint64_t kBoundSeed = 2000;

/// By ErrorMetric.
using Bounds = std::array<double, 2>;

Bounds bounds_of(const Enclosure& result, const ExactValue& exact, bool periodic) {
  const long double ulp = exact.ulp;
  const long double seen = (result.value - exact.nearest) - exact.rest_ulps * ulp;
  // The power of two above the true value also takes in what overshoots it, so its last rounding
  // says nothing of the worst case. The inputs nearby that fall short of it do.
  const bool capped = std::abs(result.value) == 0x1p53 * exact.ulp;
  const long double error =
      capped ? std::abs(seen) : std::abs(seen + result.offset) + result.spread;
  if (!std::isfinite(error)) return {INFINITY, INFINITY};

  // Other periods share this reduced angle and its result, with true values up to half an ULP away.
  // Where that takes them below a power of two, their ULP is half as large.
  const bool straddles = periodic && std::abs(exact.nearest) == 0x1p52 * exact.ulp &&
                         std::abs(result.value) > std::abs(exact.nearest);
  const long double elsewhere = straddles ? 2 * std::abs(seen) + ulp : 0;
  const auto with_margin = [](long double bound) {
    return static_cast<double>(std::min<long double>(kBoundMargin * bound, DBL_MAX));
  };
  return {with_margin(error), with_margin(std::max(error, elsewhere) / ulp)};
}

/// The bound as a function of the input. Safe to share between threads.
class BoundCurve {
 public:
  explicit BoundCurve(const Function& function) : function_(function), exact_(function.subject) {}

  [[nodiscard]] std::vector<Bounds> at(std::span<const double> inputs) const {
    std::vector<Bounds> bounds(inputs.size());
    if (function_.fast) fill_path(*function_.fast, true, inputs, bounds);
    if (function_.fallback) fill_path(*function_.fallback, false, inputs, bounds);
    return bounds;
  }

  [[nodiscard]] std::vector<Bounds> on_all_cores(std::span<const double> inputs) const {
    constexpr std::size_t kTaskSize = 256;
    std::vector<Bounds> bounds(inputs.size());
    parallel_for((inputs.size() + kTaskSize - 1) / kTaskSize, [&](std::size_t task) {
      const std::size_t first = task * kTaskSize;
      std::ranges::copy(at(inputs.subspan(first, std::min(kTaskSize, inputs.size() - first))),
                        &bounds[first]);
    });
    return bounds;
  }

 private:
  /// Sets the bounds of those inputs that take this path.
  void fill_path(const Program& program, bool fast, std::span<const double> inputs,
                 std::vector<Bounds>& bounds) const {
    std::vector<std::size_t> places;
    std::vector<double> taken;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if ((function_.fast && std::abs(inputs[i]) < function_.fast_limit) != fast) continue;
      places.push_back(i);
      taken.push_back(inputs[i]);
    }
    const auto results = enclose_roundings(
        program, fast ? Results{taken} : fallback_arguments(function_.subject, taken));
    const FunctionSpec& spec = function_.subject;
    const bool periodic = is_periodic(spec) && extent(spec) > turn_length(spec.unit) / 8;
    for (std::size_t i = 0; i < taken.size(); ++i) {
      const std::array<ExactValue, 2> exact = exact_(taken[i]);
      Bounds& larger = bounds[places[i]];
      for (std::size_t r = 0; r < results.size(); ++r) {
        const Bounds own = bounds_of(results[r][i], exact[r], periodic);
        larger = {std::max(larger[0], own[0]), std::max(larger[1], own[1])};
      }
    }
  }

  const Function& function_;
  ExactFunction exact_;
};

bool is_finite_input(const FunctionSpec& spec, double x) {
  return std::isfinite(x) && x >= spec.lo && x <= spec.hi;
}

/// Closes in on the peak within `radius` of `best`. The points are random, since round numbers make
/// steps exact that otherwise are not.
WorstCase climb_to_peak(const BoundCurve& curve, const FunctionSpec& spec, int metric,
                        WorstCase best, double radius) {
  constexpr int kPoints = 24;
  constexpr int kMaxRounds = 32;
  Random random(kBoundSeed);
  for (int round = 0; round < kMaxRounds && radius >= spacing(best.input, Type::f64); ++round) {
    std::vector<double> inputs(kPoints);
    for (double& x : inputs) {
      x = std::clamp(best.input + radius * random.uniform(-1, 1), std::max(spec.lo, -DBL_MAX),
                     std::min(spec.hi, DBL_MAX));
    }
    const std::vector<Bounds> bounds = curve.at(inputs);
    for (int i = 0; i < kPoints; ++i) {
      if (bounds[i][metric] > best.error) best = {bounds[i][metric], inputs[i]};
    }
    radius /= 4;
  }
  return best;
}

/// Cuts the sorted `inputs` into stretches, and climbs from the top of each of the highest.
WorstCase highest_peak(const BoundCurve& curve, const FunctionSpec& spec, int metric,
                       const std::vector<double>& inputs, const std::vector<Bounds>& bounds) {
  constexpr std::size_t kStretch = 256;
  constexpr std::size_t kClimbs = 24;
  constexpr std::size_t kNeighbours = 8;
  std::vector<std::size_t> tops;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (i % kStretch == 0) tops.push_back(i);
    if (bounds[i][metric] > bounds[tops.back()][metric]) tops.back() = i;
  }
  const std::vector<std::size_t> highest =
      largest_indices(tops.size(), kClimbs, [&](std::size_t k) { return bounds[tops[k]][metric]; });

  const double widest = is_periodic(spec) ? turn_length(spec.unit) / 64 : DBL_MAX;
  std::vector<WorstCase> peaks(highest.size());
  parallel_for(peaks.size(), [&](std::size_t k) {
    const std::size_t i = tops[highest[k]];
    const double radius =
        inputs[std::min(i + kNeighbours, inputs.size() - 1)] - inputs[i - std::min(i, kNeighbours)];
    peaks[k] = climb_to_peak(curve, spec, metric, {bounds[i][metric], inputs[i]},
                             std::min(radius, widest));
  });
  return std::ranges::max(peaks, {}, &WorstCase::error);
}

}  // namespace

WorstErrors bound_errors(const Function& function, std::span<const double> suspects) {
  const FunctionSpec& spec = function.subject;
  std::vector<double> inputs(suspects.begin(), suspects.end());
  for (const std::vector<double>& more :
       {hard_inputs(spec), random_inputs(spec, 1 << 16, kBoundSeed),
        inputs_near_edges(spec, function.fast_limit), inputs_near_zeros(spec),
        inputs_near_binades(spec)}) {
    std::ranges::copy_if(more, std::back_inserter(inputs),
                         [&](double x) { return is_finite_input(spec, x); });
  }
  std::ranges::stable_sort(inputs);
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());

  const BoundCurve curve(function);
  const std::vector<Bounds> bounds = curve.on_all_cores(inputs);
  return {highest_peak(curve, spec, 0, inputs, bounds),
          highest_peak(curve, spec, 1, inputs, bounds)};
}

WorstErrors estimate_bound(const Function& function) {
  const std::vector<double> inputs = random_inputs(function.subject, 1 << 12, kBoundSeed);
  const std::vector<Bounds> bounds = BoundCurve(function).on_all_cores(inputs);
  const auto highest = [&](int metric) {
    const std::size_t i =
        largest_indices(inputs.size(), 1, [&](std::size_t k) { return bounds[k][metric]; })[0];
    return WorstCase{bounds[i][metric], inputs[i]};
  };
  return {highest(0), highest(1)};
}

}  // namespace polytrig::kernels
