#include "fourier_sum/gpu/errors.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "fourier_sum/gpu/layout.hpp"
#include "fourier_sum/gpu/worker.hpp"

namespace polytrig::fourier_sum {
namespace {

constexpr double kTurnRadians = 2 * std::numbers::pi;
/// The RMS error of rounding to a float, as a part of the number, and the same for a double.
constexpr double kFloatRms = 0.45 * kFloatRounding;
constexpr double kDoubleRms = 0x1p-29 * kFloatRms;

/// Tensor cores cut off what they add, and those that keep one bit fewer lose twice as much.
double truncation_factor(const Method& method) {
  return adds_in_quarters(method.fitted.architecture) ? 1 : 2;
}

double path_error(const Method& method, const Role& role, const Worker& worker) {
  const PathCode& path = worker.path;
  double error = path.rms_error > 0 ? path.rms_error : path.max_error;
  if (worker.kind != WorkerKind::matrix) {
    // Without a dither for each voxel, one heavy sample can meet the path's worst phase everywhere.
    return std::max(error, path.max_error);
  }
  // These phases have no dither for each voxel either, but a split table's worst is seldom met.
  if (role.phases == Phases::dmma) error *= 2.2;
  if (path.sfu_eighths > 0) {
    // A sample's pairs in this many neighbouring rows of a lane take turns at the two units.
    const int rows = std::min(*method.tile / 8, 8);
    const int by_sfu = rows * path.sfu_eighths / 8;
    const double by_table = 1 - static_cast<double>(by_sfu) / rows;
    error =
        std::sqrt(by_table * error * error + (1 - by_table) * kHalfVectorError * kHalfVectorError);
  }
  // One heavy sample has just one rounding of its weight, which may be the worst.
  return std::hypot(error, worker.splits_weights ? 3e-7 : kHalfRounding);
}

double half_phase_error_turns(const Method& method, const Worker& worker, const TermSizes& terms) {
  const double splitting = 7e-8 * terms.root_squares;
  if (!worker.path.is_fixed_point) {
    const double adding = 3.5e-8 * (terms.sum + 0.5) * std::pow(worker.phase_layers, 0.7);
    return std::hypot(splitting, truncation_factor(method) * adding);
  }
  // Each of up to sixteen products is cut off at a quarter of a unit, or more coarsely if one of
  // them is larger than the origin. Then their sum is cut off at a unit.
  const double origin_turns = 0x1p23 / worker.path.units_per_turn;
  const double coarseness = terms.largest < 2 * origin_turns ? 1 : terms.largest / origin_turns;
  const double units = std::hypot(0.29, 0.55 * coarseness * truncation_factor(method));
  return std::hypot(splitting, units / worker.path.units_per_turn);
}

double phase_error_turns(const Method& method, const Role& role, const Worker& worker,
                         const TermSizes& terms) {
  const double axes = method.fitted.form.axes;
  // The terms' own roundings, and those of the partial sums, with the dither among them.
  const double roundings =
      std::hypot(1.5 * terms.root_squares, (terms.sum + 0.5) * std::sqrt(axes / 2));
  const bool converts = role.path->takes_float_phases() || worker.kind == WorkerKind::polar;
  // A path's own scaling of a float phase rounds the same way every time.
  const double scaling = kFloatRms * worker.path.unit_roundings / 2;
  double error = 0;
  switch (role.phases.value()) {
    case Phases::fma:
      return std::hypot(kFloatRms * roundings, scaling * (terms.sum + 0.5));
    case Phases::mma:
    case Phases::wgmma:
      return std::hypot(half_phase_error_turns(method, worker, terms), scaling * (terms.sum + 0.5));
    case Phases::f64:
    case Phases::dmma:
      error = kDoubleRms * roundings;
      break;
    case Phases::compensated:
      error = kDoubleRms * axes;
  }
  return std::hypot(error, converts ? (kFloatRms + scaling) / 2 : 0);
}

/// Of the sums it has only the rounding of the result.
ErrorParts error_without_sums(const Method& method, const TermSizes& sizes) {
  ErrorParts parts{.sums = is_double(method.fitted.form.weights) ? kDoubleRms : kFloatRms};
  for (const Role& role : method.roles) {
    const Worker worker = worker_of(method, role);
    parts.path = std::max(parts.path, path_error(method, role, worker));
    parts.phases =
        std::max(parts.phases, kTurnRadians * phase_error_turns(method, role, worker, sizes));
  }
  return parts;
}

struct HardInput {
  TermSizes sizes;
  double part_of_sums;  ///< Of running_sum_error().
};

/// One outermost sample that outweighs the others, whose terms have all signs so that most of their
/// errors cancel; and equal weights that meet in a peak.
std::array<HardInput, 2> hard_inputs(const PhaseTerms& terms) {
  return {{{terms.outermost, 0.35}, {terms.typical, 1}}};
}

}  // namespace

double running_sum_error(const Method& method, int samples) {
  double worst = 0;
  for (const Role& role : method.roles) {
    const Worker worker = worker_of(method, role);
    double error = samples * kFloatAddingError / worker.voxel_lanes();
    if (worker.kind == WorkerKind::matrix) {
      // A product adds eight samples. It cuts off each of its sixteen terms, and then their sum.
      error = samples / 8.0 * (1.2e-7 + 2e-8 * worker.additions) * truncation_factor(method);
    }
    worst = std::max(worst, role.path->kind == PathKind::double_path ? 0x1p-29 * error : error);
  }
  return worst;
}

PhaseTerms phase_terms(const std::vector<Spread>& x, const std::vector<Spread>& k,
                       bool in_radians) {
  PhaseTerms terms;
  for (std::size_t axis = 0; axis < x.size(); ++axis) {
    const double unit = in_radians ? kTurnRadians : 1;
    // The weights may put a peak on a voxel far from the typical ones.
    const double voxel = std::max(x[axis].rms, x[axis].largest / 2);
    const auto add = [&](TermSizes& sizes, double sample) {
      sizes.sum += voxel * sample / unit;
      sizes.root_squares = std::hypot(sizes.root_squares, voxel * sample / unit);
      sizes.largest = std::max(sizes.largest, x[axis].largest * k[axis].largest / unit);
    };
    add(terms.outermost, k[axis].largest);
    add(terms.typical, k[axis].rms);
  }
  return terms;
}

double ErrorParts::total() const { return std::hypot(std::hypot(path, phases), sums); }

ErrorParts expected_error(const Method& method, const PhaseTerms& terms) {
  const double running = running_sum_error(method, flush_samples(method));
  const double totals = method.fitted.has_double_totals ? 0 : kFloatTotalError;
  ErrorParts worst;
  for (const auto& [sizes, part_of_sums] : hard_inputs(terms)) {
    ErrorParts parts = error_without_sums(method, sizes);
    parts.sums = std::hypot(parts.sums, part_of_sums * running, totals);
    if (parts.total() > worst.total()) worst = parts;
  }
  return worst;
}

double adding_allowance(const Method& method, const PhaseTerms& terms, double budget) {
  double allowance = budget;
  for (const auto& [sizes, part_of_sums] : hard_inputs(terms)) {
    double room = budget * budget - std::pow(error_without_sums(method, sizes).total(), 2);
    // Totals are floats only if the allowance is twice their error.
    room -= std::min(room / 5, kFloatTotalError * kFloatTotalError);
    allowance = std::min(allowance, std::sqrt(std::max(room, 0.0)) / part_of_sums);
  }
  return allowance;
}

}  // namespace polytrig::fourier_sum
