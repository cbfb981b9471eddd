#include "fourier_sum/gpu/layout.hpp"

#include <algorithm>
#include <cmath>

#include "fourier_sum/gpu/worker.hpp"

namespace polytrig::fourier_sum {
namespace {

/// Fewer warps than this leave a multiprocessor idle, so small blocks come several at a time.
constexpr int kBusyWarps = 16;

/// Whole spans are less evenly divided, but they save the kernel that joins the totals.
bool takes_whole_spans(const Method& method, const GridLayout& grid, int samples, int blocks) {
  constexpr double kKernelFraction = 0.015;
  // With several roles, that kernel reads every voxel's totals, which costs as much as these.
  constexpr double kJoinSamples = 48;
  const std::vector<Role>& roles = method.roles;
  if (roles.size() > 2 || roles.front().warps != roles.back().warps) return false;
  if (std::ranges::any_of(grid.roles, [](const RoleDivision& role) { return role.runs == 0; })) {
    return false;
  }
  const long long crews = 1LL * blocks * (*roles[0].warps / *method.groups);
  const int runs = grid.roles.back().runs;
  const auto whole_runs = static_cast<double>(divide_up(grid.spans, crews) * runs);
  const auto even_runs = static_cast<double>(divide_up(1LL * grid.spans * runs, crews));
  const double saved = kKernelFraction + (roles.size() == 2 ? kJoinSamples / samples : 0);
  return whole_runs <= (1 + saved) * even_runs;
}

/// Deals the lots of samples out to the roles. There are whole steps at least.
std::vector<RoleDivision> divide_samples(const Method& method, int samples) {
  std::vector<RoleDivision> divisions;
  const int lot = lot_samples(method);
  const int padded = std::max(lot, kStepSamples);
  auto lots_left = static_cast<int>(divide_up(samples, padded)) * (padded / lot);
  double share_left = 0;
  for (const Role& role : method.roles) share_left += role.share.value();
  for (const Role& role : method.roles) {
    const bool takes_rest = &role == &method.roles.back() || share_left <= *role.share;
    const double fraction = takes_rest ? 1 : *role.share / share_left;
    const auto share = static_cast<int>(std::lround(fraction * kShareParts));
    const int lots = lots_taken(lots_left, share);
    divisions.push_back({.share = share,
                         .runs = static_cast<int>(divide_up(lots, kRunSamples / lot)),
                         .lots = lots});
    lots_left -= lots;
    share_left -= *role.share;
  }
  return divisions;
}

int blocks_at_once(const Method& method, const DeviceLimits& limits) {
  const BlockLayout block = block_layout(method);
  constexpr int kReservedBytes = 1024;
  const int fitting =
      limits.max_shared_bytes / (block.shared_bytes(*method.stage) + kReservedBytes);
  return std::max(1, std::min(kBusyWarps / block.warps, fitting));
}

}  // namespace

BlockLayout role_layout(const Method& method, const Role& role) {
  const Worker worker = worker_of(method, role);
  const int crews = method.is_resident() ? 0 : role.warps.value() / method.groups.value();
  return {.warps = *role.warps,
          .table_bytes = worker.path.table_bytes,
          .sample_bytes = crews * method.fitted.ring_stages * worker.run_bytes / kRunSamples,
          .fixed_bytes = worker.path.table_bytes + crews * kRingBarrierBytes};
}

int counter_bytes(const Method& method) {
  if (method.is_resident()) return kTileCounterBytes;
  return method.roles.size() == 2 ? kPartnerCounterBytes : 0;
}

BlockLayout block_layout(const Method& method) {
  BlockLayout block{.fixed_bytes = counter_bytes(method)};
  for (const Role& role : method.roles) {
    const BlockLayout part = role_layout(method, role);
    block = {block.warps + part.warps, block.table_bytes + part.table_bytes,
             block.sample_bytes + part.sample_bytes, block.fixed_bytes + part.fixed_bytes};
  }
  for (std::size_t i = 0; method.is_resident() && i < method.roles.size(); ++i) {
    const auto runs =
        static_cast<int>(divide_up(method.fitted.resident_samples.at(i), kRunSamples));
    block.fixed_bytes += runs * worker_of(method, method.roles[i]).run_bytes;
  }
  return block;
}

GridLayout grid_layout(const Method& method, const Extent& extent, const DeviceLimits& limits) {
  GridLayout grid{.chunk_samples = method.stage.value()};
  grid.spans =
      static_cast<int>(divide_up(extent.voxels, 1LL * method.groups.value() * method.tile.value()));
  const int most_blocks = limits.multiprocessors * blocks_at_once(method, limits);
  grid.roles = divide_samples(method, extent.samples);
  if (method.is_resident()) {
    grid.blocks = std::min(grid.spans, most_blocks);
    grid.splits = 1;
    grid.split_samples = extent.samples;
    return grid;
  }
  const bool is_whole = takes_whole_spans(method, grid, extent.samples, most_blocks);
  for (std::size_t i = 0; i < method.roles.size(); ++i) {
    RoleDivision& division = grid.roles[i];
    const long long all_runs = 1LL * grid.spans * division.runs;
    const long long crews = 1LL * most_blocks * (*method.roles[i].warps / *method.groups);
    division.crew_runs = is_whole ? divide_up(grid.spans, crews) * division.runs
                                  : std::max(1LL, divide_up(all_runs, crews));
    division.crews = static_cast<int>(divide_up(all_runs, division.crew_runs));
    grid.blocks = std::max(grid.blocks, std::min(division.crews, most_blocks));

    if (division.runs == 0) continue;
    const long long crew_samples = divide_up(
        std::min<long long>(division.crew_runs, division.runs) * extent.samples, division.runs);
    grid.split_samples = std::max(grid.split_samples, static_cast<int>(crew_samples));
  }
  grid.splits = static_cast<int>(divide_up(extent.samples, grid.split_samples));

  const RoleDivision& first = grid.roles[0];
  const bool is_alone = method.roles.size() == 1;
  grid.has_partners = is_whole && !is_alone;
  if (!is_whole && (!is_alone || first.crew_runs < first.runs)) {
    grid.joined_spans = grid.spans;
  } else if (first.crew_runs % first.runs != 0) {
    grid.joined_spans = first.crews;
  }
  return grid;
}

int lot_samples(const Method& method) {
  if (takes_turns(method)) return kStepSamples / kTurnSamples;
  // A polar path's samples share their dithers throughout a run.
  const bool needs_runs = !method.is_resident() || has_worker(method, WorkerKind::polar);
  return needs_runs ? kRunSamples : kStepSamples;
}

int flush_samples(const Method& method) {
  return method.chunk.value() / method.stage.value() * *method.stage;
}

int survey_blocks(const Method& method, int samples) {
  // Up to this many weights, every block of sum_pack reads them all sooner than a kernel starts.
  constexpr long long kFewWeights = 4096;
  constexpr long long kThreadWeights = 4;
  constexpr long long kMostBlocks = 128;
  const long long weights = 1LL * samples * method.columns.value();
  if (!scales_weights(method) || weights <= kFewWeights) return 0;
  return static_cast<int>(
      std::min(kMostBlocks, divide_up(weights, kThreadWeights * kSurveyThreads)));
}

}  // namespace polytrig::fourier_sum
