#include "fourier_sum/gpu/cost.hpp"

#include <algorithm>
#include <cmath>

#include "fourier_sum/gpu/layout.hpp"
#include "fourier_sum/gpu/pipes.hpp"
#include "fourier_sum/gpu/worker.hpp"

namespace polytrig::fourier_sum {
namespace {

constexpr double kClocksPerSecond = 1.98e9;
/// The clock falls while the tensor cores work.
constexpr double kTensorClockFactor = 0.92;

/// Pipes overlap, but not perfectly: the time is a p-norm of their loads. Warps that each keep to
/// their own pipes overlap better than one warp that uses them all. Roles that take turns in a
/// short loop are between the two.
constexpr double kOneWarpPower = 4.6;
constexpr double kTurnsPower = 6;
constexpr double kOwnWarpsPower = 15;

/// The warps of a role that have work, per scheduler of the busiest multiprocessor.
double busy_warps(const Method& method, const RoleDivision& division, const DeviceLimits& limits) {
  const auto crews = static_cast<double>(divide_up(division.crews, limits.multiprocessors));
  return crews * *method.groups / kSchedulers;
}

/// What a pair takes in a warp that has a scheduler to itself.
double lone_warp_clocks(const Method& method, const Role& role, const PipeClocks& clocks) {
  if (method.sums != Sums::wgmma && role.phases != Phases::wgmma) return clocks[kIssue];
  // A warpgroup takes its steps in turn, and waits once for each 16 pairs of a lane.
  constexpr double kWaitClocks = 140;
  return std::max(clocks[kIssue], clocks[kSfu]) + clocks[kTensor] + kWaitClocks / 16;
}

double norm(const PipeClocks& loads, double longest_warp, double p) {
  // A scheduler with few warps has gaps. One more term of the norm stands for them.
  constexpr double kGapWarps = 1.3;
  double powers = std::pow(kGapWarps * longest_warp, p);
  for (const double load : loads) powers += std::pow(load, p);
  return std::pow(powers, 1 / p);
}

/// The main loops of all roles.
double loop_clocks(const Method& method, const GridLayout& grid, const DeviceLimits& limits) {
  PipeClocks loads{};
  double longest_warp = 0;
  for (std::size_t i = 0; i < method.roles.size(); ++i) {
    if (grid.roles[i].runs == 0) continue;
    const double warps = busy_warps(method, grid.roles[i], limits);
    const double pairs = static_cast<double>(grid.roles[i].crew_runs) * *method.tile;
    const PipeClocks clocks = pair_clocks(method, method.roles[i]);
    for (int pipe = 0; pipe < kPipeCount; ++pipe) loads[pipe] += warps * pairs * clocks[pipe];
    longest_warp =
        std::max(longest_warp, pairs * lone_warp_clocks(method, method.roles[i], clocks));
  }

  if (method.roles.size() == 1) return norm(loads, longest_warp, kOneWarpPower);
  // Crews drift apart, and one that ends early leaves the roles' pipes out of balance. That is
  // measurable only beside a half path.
  const double drift_loss = has_worker(method, WorkerKind::matrix) ? 0.02 : 0;
  const double crews = static_cast<double>(*method.roles[0].warps) / *method.groups;
  return norm(loads, longest_warp, kOwnWarpsPower) * (1 + drift_loss * std::log2(crews));
}

/// With resident samples, all of a tile's work is in one warp.
double resident_clocks(const Method& method, const GridLayout& grid, const DeviceLimits& limits) {
  const bool has_halves = method.roles[0].uses_tensor_cores();
  PipeClocks tile{};
  tile[kIssue] = *method.tile * ((has_halves ? 5 : 0.5) + *method.columns);
  tile[kShared] = *method.tile * (has_halves ? 2.5 : 0.5);
  bool loop_has_all_roles = true;
  bool has_light_path = false;  // A half path of one word, which takes few issue slots.
  for (std::size_t i = 0; i < method.roles.size(); ++i) {
    const Role& role = method.roles[i];
    const int samples = method.fitted.resident_samples.at(i);
    const PipeClocks clocks = pair_clocks(method, role);
    for (int pipe = 0; pipe < kPipeCount; ++pipe) {
      tile[pipe] += clocks[pipe] * samples * *method.tile / kRunSamples;
    }
    if (samples < kRunSamples) loop_has_all_roles = false;
    if (worker_kind(role) == WorkerKind::matrix && role_facts(method, role).words == 1) {
      has_light_path = true;
    }
  }
  const long long tiles = divide_up(grid.spans, limits.multiprocessors);
  const auto rounds = static_cast<double>(divide_up(tiles, block_layout(method).warps));
  // A scheduler's last tiles do not keep it busy.
  const double scheduler_tiles = static_cast<double>(divide_up(tiles, kSchedulers)) + 0.6;
  PipeClocks loads = tile;
  for (double& load : loads) load *= scheduler_tiles;
  const double longest_warp = rounds * tile[kIssue];
  if (method.roles.size() == 1) return norm(loads, longest_warp, kOneWarpPower);
  if (takes_turns(method) || (loop_has_all_roles && has_light_path)) {
    return norm(loads, longest_warp, kTurnsPower);
  }
  // Other roles compete for issue slots. And one without a whole run has all its steps after the
  // loop, where they overlap with little.
  constexpr double kApartLoss = 0.12;
  return norm(loads, longest_warp, kOneWarpPower) * (1 + kApartLoss);
}

/// Taking up tiles and finishing them, and the waits for memory that no other crew hides.
double span_clocks(const Method& method, const GridLayout& grid, const DeviceLimits& limits) {
  constexpr double kWaitClocks = 160;
  constexpr double kSpanWaits = 3;
  double clocks = 0;
  for (std::size_t i = 0; i < method.roles.size(); ++i) {
    const RoleDivision& division = grid.roles[i];
    if (division.runs == 0) continue;
    const auto runs = static_cast<double>(division.crew_runs);
    const auto crews = static_cast<double>(divide_up(division.crews, limits.multiprocessors));
    const double voxels = busy_warps(method, division, limits) * *method.tile;
    // The tensor cores need each voxel split into halves.
    const double voxel_clocks = method.roles[i].uses_tensor_cores() ? 7 : 1.1;
    clocks +=
        (1 + runs / division.runs) * (voxels * voxel_clocks + kSpanWaits * kWaitClocks / crews);
    if (method.fitted.ring_stages == 1) clocks += runs * kRunSamples / *method.stage * kWaitClocks;
  }
  // While one role's warps change tiles, the other's keep some pipes busy.
  return clocks * (method.roles.size() == 1 ? 1 : 0.7);
}

/// Starting the kernels, filling the tables, and the traffic of the totals that are joined.
double overhead_seconds(const Method& method, const GridLayout& grid, const Extent& extent) {
  constexpr double kKernelSeconds = 2.4e-6;
  constexpr double kTableBytesPerSecond = 3.7e10;
  constexpr double kMemoryBytesPerSecond = 2e12;
  const bool is_alone = method.roles.size() == 1;
  const int kernels = 2 + (survey_blocks(method, extent.samples) > 0 ? 1 : 0) +
                      (grid.joined_spans > 0 ? 1 : 0) + (is_alone ? 0 : 1);
  double joined_spans = 0;
  for (const RoleDivision& division : grid.roles) {
    joined_spans += division.crews + grid.joined_spans;
  }
  const double joined_bytes = joined_spans * *method.groups * *method.tile * *method.columns * 16;
  return kernels * kKernelSeconds + block_layout(method).table_bytes / kTableBytesPerSecond +
         joined_bytes / kMemoryBytesPerSecond;
}

}  // namespace

double estimated_seconds(const Method& method, const Extent& extent, const DeviceLimits& limits) {
  const GridLayout grid = grid_layout(method, extent, limits);
  const auto passes = static_cast<double>(divide_up(extent.form.columns, method.columns.value()));
  const bool uses_tensor_cores = std::ranges::any_of(method.roles, &Role::uses_tensor_cores);
  const double rate = kClocksPerSecond * (uses_tensor_cores ? kTensorClockFactor : 1);
  const double clocks = method.is_resident()
                            ? resident_clocks(method, grid, limits)
                            : loop_clocks(method, grid, limits) + span_clocks(method, grid, limits);
  return passes * (clocks / rate + overhead_seconds(method, grid, extent));
}

}  // namespace polytrig::fourier_sum
