#include "fourier_sum/gpu/layout.hpp"

#include <algorithm>
#include <cmath>

#include "fourier_sum/gpu/worker.hpp"

namespace polytrig::fourier_sum {
namespace {

/// Fewer warps than this leave a multiprocessor idle, so small blocks come several at a time.
constexpr int kBusyWarps = 16;

/// A crew takes whole spans if that is at most this much more work: it saves a kernel.
constexpr double kWholeSpanAllowance = 1.015;

int resident_blocks(const Method& method, const DeviceLimits& limits) {
  const BlockLayout block = block_layout(method);
  constexpr int kReservedBytes = 1024;
  const int fitting =
      limits.max_shared_bytes / (block.shared_bytes(*method.stage) + kReservedBytes);
  return std::max(1, std::min(kBusyWarps / block.warps, fitting));
}

}  // namespace

BlockLayout role_layout(const Method& method, const Role& role) {
  const Worker worker = worker_of(method, role);
  const int crews = role.warps.value() / method.groups.value();
  return {.warps = *role.warps,
          .table_bytes = worker.path.table_bytes,
          .sample_bytes = crews * method.fitted.ring_stages * worker.run_bytes / kRunSamples,
          .fixed_bytes = worker.path.table_bytes + crews * kRingBarrierBytes};
}

BlockLayout block_layout(const Method& method) {
  BlockLayout block;
  for (const Role& role : method.roles) {
    const BlockLayout part = role_layout(method, role);
    block = {block.warps + part.warps, block.table_bytes + part.table_bytes,
             block.sample_bytes + part.sample_bytes, block.fixed_bytes + part.fixed_bytes};
  }
  return block;
}

GridLayout grid_layout(const Method& method, const Extent& extent, const DeviceLimits& limits) {
  GridLayout grid{.chunk_samples = method.stage.value()};
  grid.spans =
      static_cast<int>(divide_up(extent.voxels, 1LL * method.groups.value() * method.tile.value()));
  const int most_blocks = limits.multiprocessors * resident_blocks(method, limits);
  const bool is_alone = method.roles.size() == 1;

  auto runs_left = static_cast<int>(divide_up(extent.samples, kRunSamples));
  double share_left = 0;
  for (const Role& role : method.roles) share_left += role.share.value();
  for (const Role& role : method.roles) {
    const bool takes_rest = &role == &method.roles.back() || share_left <= *role.share;
    RoleDivision division{.share = takes_rest ? kShareParts
                                              : static_cast<int>(std::lround(
                                                    *role.share / share_left * kShareParts))};
    division.runs = runs_taken(runs_left, division.share);
    runs_left -= division.runs;
    share_left -= *role.share;

    const long long all_runs = 1LL * grid.spans * division.runs;
    const long long crews = 1LL * most_blocks * (*role.warps / *method.groups);
    division.crew_runs = std::max(1LL, divide_up(all_runs, crews));
    const long long whole_spans = divide_up(grid.spans, crews) * division.runs;
    if (is_alone && static_cast<double>(whole_spans) <=
                        kWholeSpanAllowance * static_cast<double>(division.crew_runs)) {
      division.crew_runs = whole_spans;
    }
    division.crews = static_cast<int>(divide_up(all_runs, division.crew_runs));
    grid.blocks = std::max(grid.blocks, std::min(division.crews, most_blocks));
    grid.roles.push_back(division);

    if (division.runs == 0) continue;
    const long long crew_samples = divide_up(
        std::min<long long>(division.crew_runs, division.runs) * extent.samples, division.runs);
    grid.split_samples = std::max(grid.split_samples, static_cast<int>(crew_samples));
  }
  grid.splits = static_cast<int>(divide_up(extent.samples, grid.split_samples));

  const RoleDivision& first = grid.roles[0];
  if (!is_alone || first.crew_runs < first.runs) {
    grid.joined_spans = grid.spans;
  } else if (first.crew_runs % first.runs != 0) {
    grid.joined_spans = first.crews;
  }
  return grid;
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
