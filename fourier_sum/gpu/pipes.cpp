#include "fourier_sum/gpu/pipes.hpp"

#include <algorithm>

#include "fourier_sum/gpu/layout.hpp"
#include "fourier_sum/gpu/worker.hpp"

namespace polytrig::fourier_sum {
namespace {

/// A product reads so many registers that it holds its scheduler for several clocks.
constexpr double kProductIssueClocks = 3.3;
constexpr double kWarpgroupIssueClocks = 7.4;
/// An FMA of a weighted sum has three registers, and often takes a second clock.
constexpr double kFloatSumClocks = 1.8;

struct Rates {
  double double_clocks;       ///< For a warp's FMA.
  double half_tile_clocks;    ///< For one product of a 16 x 8 tile.
  double double_tile_clocks;  ///< The same in double.
};

Rates rates_of(int architecture) {
  if (architecture == 80) return {4, 8, 32};
  if (architecture == 90 || architecture == 100) return {2.2, 7.4, 26};
  return {64, 24, 1024};
}

/// For one wgmma with a row of so many tiles.
double warpgroup_clocks(int tiles) { return 4.7 * std::max(tiles, 2); }

void add_phases(PipeClocks& clocks, const Method& method, const Role& role, const Worker& worker,
                const Rates& rates) {
  const double axes = method.fitted.form.axes;
  const double layers = worker.phase_layers;
  // A tile has four pairs for each lane.
  const double tile_pairs = *method.tile / 4.0;
  switch (role.phases.value()) {
    case Phases::fma:
      clocks[kIssue] += axes - (has_factored_product(method, role) ? 1 : 0);
      break;
    case Phases::f64:
      clocks[kDouble] += axes * rates.double_clocks;
      break;
    case Phases::compensated:
      clocks[kDouble] += 5 * axes * rates.double_clocks;
      break;
    case Phases::wgmma:
      clocks[kIssue] += 0.2 * layers + 0.3;
      clocks[kTensor] += layers * warpgroup_clocks(4) / 16;
      clocks[kShared] += layers / 2;
      break;
    case Phases::mma:
    case Phases::dmma:
      clocks[kIssue] += layers * (kProductIssueClocks / 4 + 1 / tile_pairs);
      if (role.phases == Phases::mma) {
        clocks[kTensor] += layers / 4 * rates.half_tile_clocks;
      } else {
        clocks[kDouble] += layers / 4 * rates.double_tile_clocks;
      }
      clocks[kShared] += layers * 2 * kSharedPassClocks / tile_pairs;
  }
  if (role.has_double_phases() && role.path->takes_float_phases()) {
    // Dropping the whole turns, and the conversion to a float.
    clocks[kDouble] += 4 * rates.double_clocks;
    clocks[kSfu] += 8;
  }
}

void add_sums(PipeClocks& clocks, const Method& method, const Role& role, const Worker& worker,
              const Rates& rates) {
  const double tile_pairs = *method.tile / 4.0;
  if (worker.kind == WorkerKind::matrix) {
    const double tiles = worker.products * worker.column_tiles;
    if (worker.sums_by_warpgroup) {
      clocks[kIssue] += worker.products * kWarpgroupIssueClocks / 4;
      clocks[kTensor] += worker.products * warpgroup_clocks(worker.column_tiles) / 4;
      clocks[kShared] += tiles / 2;
    } else {
      const double loads = worker.weight_matrices * worker.column_tiles / tile_pairs;
      // Words that cannot be stacked must be moved into neighbouring registers.
      constexpr double kMoveClocks = 2.6;
      clocks[kIssue] +=
          tiles * kProductIssueClocks / 4 + loads + (worker.weight_matrices - 1) * kMoveClocks;
      clocks[kTensor] += tiles * rates.half_tile_clocks / 4;
      clocks[kShared] += loads * 2 * kSharedPassClocks;
    }
    return;
  }
  const bool is_real = method.fitted.form.squares_weights;
  if (worker.kind == WorkerKind::polar) {
    // Every eight terms of a complex sum are turned back. Three loads bring a run's weights.
    clocks[kIssue] += kFloatSumClocks * (is_real ? 2 : 2.5) + 3.0 / *method.tile;
    clocks[kShared] += 3.0 * kSharedPassClocks / *method.tile;
    return;
  }
  const double operations = *method.columns * (is_real ? 2 : 4);
  if (role.path->kind == PathKind::double_path) {
    clocks[kDouble] += operations * rates.double_clocks;
  } else {
    clocks[kIssue] += kFloatSumClocks * operations;
  }
  // A lane loads every sample whole, or the weights of two samples in each tile.
  const double loads = worker.kind == WorkerKind::scalar ? worker.run_bytes / 16.0 / *method.tile
                                                         : *method.columns / tile_pairs;
  clocks[kIssue] += loads;
  clocks[kShared] += loads * 3 * kSharedPassClocks;
}

/// Copying the samples into shared memory, and emptying the sums.
void add_upkeep(PipeClocks& clocks, const Method& method, const Worker& worker) {
  constexpr double kCacheBytesPerClock = 32;
  constexpr double kSharedBytesPerClock = 128;
  constexpr double kStageIssueClocks = 260;
  constexpr double kFlushIssueClocks = 140;
  // A lane has as many pairs in a run as the tile has voxels.
  const double crew_pairs = 1.0 * *method.tile * *method.groups / kSchedulers;
  clocks[kCache] += worker.run_bytes / kCacheBytesPerClock / crew_pairs;
  clocks[kShared] += worker.run_bytes / kSharedBytesPerClock / crew_pairs;
  clocks[kIssue] += kStageIssueClocks * kRunSamples / *method.stage / *method.tile;
  const int total_words = *method.columns * (method.fitted.has_double_totals ? 2 : 1);
  clocks[kIssue] += kFlushIssueClocks * total_words / flush_samples(method);
}

}  // namespace

PipeClocks pair_clocks(const Method& method, const Role& role) {
  const Worker worker = worker_of(method, role);
  const Rates rates = rates_of(method.fitted.architecture);
  // A path's issue_clocks include phases and sums, which are counted here for the form at hand.
  const double included = worker.kind == WorkerKind::matrix ? 1.85 : 3;
  PipeClocks clocks{};
  clocks[kIssue] = worker.path.issue_clocks - included;
  if (role.path->name == "poly") clocks[kIssue] *= kFloatPathSlowdown;
  clocks[kSfu] = worker.path.sfu_clocks;
  clocks[kShared] = worker.path.shared_clocks;
  clocks[kDouble] = worker.path.double_operations * rates.double_clocks;
  add_phases(clocks, method, role, worker, rates);
  add_sums(clocks, method, role, worker, rates);
  if (!method.is_resident()) add_upkeep(clocks, method, worker);
  clocks[kIssue] += clocks[kDouble] / rates.double_clocks;
  return clocks;
}

}  // namespace polytrig::fourier_sum
