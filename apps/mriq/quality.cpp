#include "apps/mriq/quality.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace polytrig::apps::mriq {
namespace {

constexpr double kToleranceOfPeak = 1e-4;
constexpr double kToleranceOfValue = 0.002;

/// The worst of 2^28 normal errors is about 1.6 times the worst of a sample's 2^13.
constexpr double kSampleMargin = 0.5;

/// An error of 0 is within any tolerance, even a tolerance of 0.
double part_of(double error, double whole) { return error == 0 ? 0 : error / whole; }

}  // namespace

double peak_tolerance(const Reference& reference) {
  double peak = 0;
  for (std::size_t i = 0; i < reference.q.re.size(); ++i) {
    peak = std::max({peak, std::abs(reference.q.re[i]), std::abs(reference.q.im[i])});
  }
  return kToleranceOfPeak * peak;
}

Quality assess(const Output& output, const Reference& reference) {
  const ComplexArray<double>& exact = reference.q;
  const double by_peak = peak_tolerance(reference);
  Quality quality{.is_sampled = reference.check() == Check::sample};
  double error_squares = 0;
  double value_squares = 0;
  const auto compare = [&](double computed, double value, double voxels) {
    double error = std::abs(computed - value);
    if (std::isnan(error)) error = std::numeric_limits<double>::infinity();
    const double by_value = kToleranceOfValue * std::abs(value);
    quality.passes_tolerance &= error <= by_peak || error < by_value;
    quality.worst_over_tolerance =
        std::max(quality.worst_over_tolerance, part_of(error, std::max(by_peak, by_value)));
    quality.max_abs_error = std::max(quality.max_abs_error, error);
    error_squares += voxels * error * error;
    value_squares += voxels * value * value;
  };
  for (std::size_t i = 0; i < exact.re.size(); ++i) {
    const std::size_t voxel = reference.voxels.empty() ? i : reference.voxels[i];
    const double voxels = reference.stratum_voxels.empty() ? 1 : reference.stratum_voxels[i];
    compare(output.re[voxel], exact.re[i], voxels);
    compare(output.im[voxel], exact.im[i], voxels);
  }
  quality.rel_l2_error = std::sqrt(part_of(error_squares, value_squares));
  return quality;
}

bool Budget::is_met_by(const Quality& quality, Check check) const {
  const double margin = check == Check::full ? 1 : kSampleMargin;
  if (max_rel_l2_error) return quality.rel_l2_error <= margin * *max_rel_l2_error;
  return quality.passes_tolerance && quality.worst_over_tolerance <= margin;
}

std::string to_string(const Budget& budget) {
  if (!budget.max_rel_l2_error) return "Parboil's rule";
  return fmt::format("a relative L2 error of {:g}", *budget.max_rel_l2_error);
}

std::optional<std::string> blame_rounding(const Problem& problem, const Reference& reference,
                                          const Budget& budget) {
  if (!problem.extent().is_rounded) return std::nullopt;
  Input floats =
      reference.voxels.empty() ? problem.input() : with_voxels(problem.input(), reference.voxels);
  floats.unrounded = {};
  const Output rounded = converted<float>(full_reference({std::move(floats), problem.device()}).q);
  const Quality quality =
      assess(rounded, {.q = reference.q, .stratum_voxels = reference.stratum_voxels});
  if (budget.allows(quality)) return std::nullopt;
  return fmt::format(
      "rounding this input to float32 is enough to miss {}: that alone gives a relative L2 error "
      "of {:.2g}. With phases=f64, a method reads k and the coordinates as given",
      to_string(budget), quality.rel_l2_error);
}

}  // namespace polytrig::apps::mriq
